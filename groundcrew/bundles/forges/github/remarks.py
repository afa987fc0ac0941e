"""Reviews and comments in the protocol's terms, and whether their authors can write."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from ...kit.forge import Comment, Review, Verdict, mark_superseded
from . import selections, shapes
from .graph import Graph

WRITING_ROLES = ("ADMIN", "MAINTAIN", "WRITE")

_AT_ONCE = 100
_VERDICTS: dict[str, Verdict] = {
    "APPROVED": "approved",
    "CHANGES_REQUESTED": "changes-requested",
    "DISMISSED": "dismissed",
}

Writers = Mapping[str, bool]


def who_can_write(
    graph: Graph, pulls: Sequence[tuple[str, shapes.PullRequest]]
) -> dict[str, dict[str, bool]]:
    """By repo, and then by name. Someone of whom GitHub will not say is left out.

    A comment's `authorAssociation` does not tell: a MEMBER or a COLLABORATOR may only read.
    """
    known: dict[str, dict[str, bool]] = {repo: {} for repo, _ in pulls}
    for repo, pull in pulls:
        for review in pull.submitted_reviews:
            if review.author:
                known[repo][_name(review.author)] = review.author_can_push_to_repository
    people = {(repo, it.login) for repo, pull in pulls for it in _commenters(pull)}
    others = sorted((repo, login) for repo, login in people if login not in known[repo])
    asked = [selections.permission(repo, login) for repo, login in others]
    answers = graph.ask(asked, shapes.Collaborators, at_once=_AT_ONCE)
    for (repo, login), found in zip(others, answers, strict=True):
        if found.value and found.value.collaborators and not found.problem:
            roles = {it.node.login: it.permission for it in found.value.collaborators.edges}
            known[repo][login] = roles.get(login) in WRITING_ROLES
    return known


def of(pull: shapes.PullRequest, writers: Writers) -> tuple[list[Review], list[Comment]]:
    """Its reviews, and the comments that are in none."""
    reviews = {
        review.id: Review(
            **_remark(review, writers),
            at=review.submitted_at or "",
            verdict=_VERDICTS.get(review.state, "commented"),
            commit=review.commit.oid if review.commit else None,
        )
        for review in sorted(pull.submitted_reviews, key=lambda it: it.submitted_at or "")
    }
    mark_superseded(reviews.values())
    loose = [_comment(comment, writers) for comment in pull.comments.entries]
    for thread in pull.review_threads.entries:
        for raw in thread.comments.entries:
            comment = _comment(raw, writers)
            comment.file, comment.line = thread.path, thread.line or thread.original_line
            comment.thread, comment.outdated = thread.id, thread.is_outdated
            comment.resolved |= thread.is_resolved
            if raw.pull_request_review is None and raw.state != "PENDING":
                loose.append(comment)
            elif raw.pull_request_review and raw.pull_request_review.id in reviews:
                reviews[raw.pull_request_review.id].comments.append(comment)
    return list(reviews.values()), loose


def _commenters(pull: shapes.PullRequest) -> Iterator[shapes.Actor]:
    on_lines = [it for thread in pull.review_threads.entries for it in thread.comments.entries]
    for comment in (*pull.comments.entries, *on_lines):
        if comment.author and comment.author.kind == "User":
            yield comment.author


def _name(actor: shapes.Actor) -> str:
    """GraphQL gives an app its bare name, which a person may have too."""
    return actor.login if actor.kind == "User" else f"{actor.login}[{actor.kind.lower()}]"


def _comment(raw: shapes.IssueComment, writers: Writers) -> Comment:
    at = raw.published_at or raw.created_at
    return Comment(**_remark(raw, writers), at=at, resolved=raw.is_minimized)


def _remark(raw: shapes.Remark, writers: Writers) -> dict[str, Any]:
    fields = {"id": raw.id, "body": raw.body, "url": raw.url}
    if raw.author is None:
        return {**fields, "can_write": False}
    name = _name(raw.author)
    is_bot = raw.author.kind == "Bot"
    return {**fields, "author": name, "can_write": writers.get(name), "bot": is_bot}
