"""Decides whose words reach the agent, and which of them ask for work. It changes nothing."""

from collections.abc import Iterator

import msgspec

from groundcrew.dispatch.pull_requests.notes import Sighting
from groundcrew.forges.protocol import Comment, Remark, Review
from groundcrew.sandbox.gh import mark


class Said(msgspec.Struct, frozen=True):
    """What a person who can write to the repo has said."""

    remark: Review | Comment
    # If not, it is only passed on together with something that does.
    asks: bool

    @property
    def key(self) -> str:
        return f"{'review' if isinstance(self.remark, Review) else 'comment'} {self.remark.id}"


def said(sighting: Sighting, *, ungated: bool) -> list[Said]:
    """Oldest first. What is resolved, dismissed or followed by an approval is left out."""
    pull = sighting.pull
    reviews = [it for it in pull.reviews if not why_unheard(it, sighting, ungated=ungated)]
    found = [Said(comment, asks=False) for comment in pull.comments]
    for review in reviews:
        found += _in_review(review, [it for it in reviews if it.author == review.author], sighting)
    heard = (it for it in found if not why_unheard(it.remark, sighting, ungated=ungated))
    return sorted(heard, key=lambda it: it.remark.at)


def is_agents(remark: Remark) -> bool:
    """A reply to a comment comes as a review that has no words of its own."""
    if isinstance(remark, Review) and remark.comments and not remark.body.strip():
        return remark.verdict == "commented" and all(map(is_agents, remark.comments))
    return mark.is_marked(remark.body)


def why_unheard(remark: Remark, sighting: Sighting, *, ungated: bool) -> str | None:
    if is_agents(remark):
        return "it is the agent's own"
    if remark.can_write is None:
        return "the forge does not say whether they can write to the repo"
    if not remark.can_write or remark.author is None:
        return "they cannot write to the repo"
    if ungated and (sighting.account is None or _is_by(remark, sighting.account)):
        return "the agent could have written it with your login"
    return None


def _in_review(review: Review, by_its_author: list[Review], sighting: Sighting) -> Iterator[Said]:
    approvals = [it.at for it in by_its_author if it.verdict == "approved"]
    is_settled = review.verdict != "approved" and any(at >= review.at for at in approvals)
    if review.verdict == "dismissed" or is_settled:
        return
    requests = [it.at for it in by_its_author if it.verdict == "changes-requested"]
    has_a_request_open = any(all(at > approved for approved in approvals) for at in requests)
    # Nobody can request changes on a pull request of their own, which crew's are to its user.
    is_users = sighting.account is not None and _is_by(review, sighting.account)
    asks = review.verdict != "approved" and (has_a_request_open or is_users)
    if review.body.strip() or (review.verdict == "changes-requested" and not review.comments):
        yield Said(review, asks)
    yield from (Said(comment, asks) for comment in review.comments if not comment.resolved)


def _is_by(remark: Remark, account: str) -> bool:
    return (remark.author or "").casefold() == account.casefold()
