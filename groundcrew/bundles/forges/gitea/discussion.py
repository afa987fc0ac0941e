"""The reviews and comments of a pull request."""

from typing import Any

from ...kit.forge import Comment, Review, Verdict, mark_superseded
from . import shapes
from .api import Api
from .writers import Writers

# The other states are a draft, and a request for a review.
_VERDICTS: dict[str, Verdict] = {
    "APPROVED": "approved",
    "REQUEST_CHANGES": "changes-requested",
    "COMMENT": "commented",
}
_DELETED_USER, _ACTIONS_USER = -1, -2


class Discussions:
    """Those of one repo."""

    def __init__(self, api: Api, repo: str) -> None:
        self._api, self._path, self._writers = api, f"/repos/{repo}", Writers(api, repo)

    def comments(self, number: int) -> list[Comment]:
        """This list has no pages."""
        found = self._api.get(f"{self._path}/issues/{number}/comments", list[shapes.Comment])
        return list(map(self._comment, found))

    def reviews(self, number: int) -> list[Review]:
        path = f"{self._path}/pulls/{number}/reviews"
        found = [it for it in self._api.every(path, list[shapes.Review]) if it.state in _VERDICTS]
        found.sort(key=lambda review: review.id)
        reviews = [self._review(path, review) for review in found]
        mark_superseded(reviews)
        for review, original in zip(reviews, found, strict=True):
            # Gitea dismisses a verdict by itself when its author gives another.
            if original.dismissed and not review.superseded:
                review.verdict = "dismissed"
        return reviews

    def _review(self, path: str, review: shapes.Review) -> Review:
        on_lines = []
        if review.comments_count:
            on_lines = self._api.get(f"{path}/{review.id}/comments", list[shapes.Comment])
        # Or an approval would seem as new as the request for changes that has dismissed it.
        at = review.submitted_at if review.dismissed else review.updated_at
        return Review(
            id=f"review-{review.id}",
            at=at.isoformat(),
            verdict=_VERDICTS[review.state],
            commit=review.commit_id or None,
            comments=self._threads(review, on_lines),
            **self._said(review),
        )

    def _threads(self, review: shapes.Review, on_lines: list[shapes.Comment]) -> list[Comment]:
        """A reply joins the review that it answers, and only a thread's first has a resolver."""

        def thread(comment: shapes.Comment) -> str:
            return f"{review.id}:{comment.original_position}:{comment.position}:{comment.path}"

        resolved = {thread(comment) for comment in on_lines if comment.resolver}
        return [
            self._comment(
                comment,
                file=comment.path,
                line=comment.position or comment.original_position or None,
                thread=thread(comment),
                resolved=thread(comment) in resolved,
            )
            for comment in sorted(on_lines, key=lambda comment: comment.id)
        ]

    def _comment(self, comment: shapes.Comment, **place: Any) -> Comment:
        at = comment.created_at.isoformat()
        return Comment(id=f"comment-{comment.id}", at=at, **self._said(comment), **place)

    def _said(self, remark: shapes.Review | shapes.Comment) -> dict[str, Any]:
        user = remark.user if remark.user and remark.user.id != _DELETED_USER else None
        return {
            "author": user.login if user else None,
            "can_write": self._writers.include(user.login) if user else False,
            "bot": user is not None and user.id == _ACTIONS_USER,
            "body": remark.body,
            "url": remark.html_url or None,
        }
