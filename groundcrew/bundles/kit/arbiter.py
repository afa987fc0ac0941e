"""Settles who has an issue through the tracker itself. `rounds.py` has the rules."""

import time
from collections.abc import Callable

from msgspec.structs import replace

from . import machine, rounds
from .claims import Claim
from .http import Refused
from .issue import Issue
from .protocol import Gone, Rejected, SourceError, warn
from .rounds import Bid, Standing
from .service import Service

# Before each further read, while the tracker does not yet show what it has taken.
_PAUSES_SECONDS = (0.2, 0.6, 1.5)


class Arbiter:
    def __init__(self, service: Service) -> None:
        self._service = service

    def read(self, issue: Issue, claim: Claim | None = None) -> Standing:
        """Waits a little for the round that this machine's `claim` is about."""
        return self._read_until(issue, lambda now: claim is None or now.round >= claim.round)

    def win(self, issue: Issue, before: Standing) -> Standing:
        """Bid for the next round. After an error the bid may stand, and the next claim finds it."""
        number = before.round + 1
        try:
            self._service.post(issue, rounds.bid_comment(number, machine.name(), issue.state))
        except Refused as refusal:
            raise Rejected(f"a claim is a comment, and {issue.id} takes none: {refusal}") from None

        def shows_bid(now: Standing) -> bool:
            return any(map(_is_own, now.bids_for(number)))

        now = self._read_until(issue, shows_bid)
        self.withdraw(issue, now)
        if now.holder and now.round >= number and not is_ours(now):
            raise Rejected(f"{now.holder.machine} claimed {issue.id} first")
        # Only a read that has our bid is sure to have every earlier one.
        if not (shows_bid(now) and now.is_open):
            raise SourceError(f"{issue.id} does not show this machine's claim yet")
        return now

    def gives_way(self, issue: Issue, now: Standing) -> bool:
        """For a round that is this machine's, and in which it has done nothing yet.

        No tracker promises to show comments in the order of their dates or numbers. So a later
        bid may have been alone when its machine read it back. A loser soon takes its bid away,
        whereas that machine moves the issue.
        """
        bid = now.holder
        if bid is None or not _is_own(bid):
            return False

        def is_uncontested(now: Standing) -> bool:
            return all(map(_is_own, now.bids_for(bid.round)))

        if is_uncontested(now) or is_uncontested(now := self._read_until(issue, is_uncontested)):
            return False
        if now.is_open and bid.is_from(self._service.fetch(issue.ref).state):
            return False  # the other has lost, and is slow or dead
        self._delete_own(issue, now.bids_for(bid.round))
        return True

    def withdraw(self, issue: Issue, now: Standing) -> None:
        """A lost bid stands in nobody's way, but the winner waits a moment for it to go."""
        self._delete_own(issue, now.lost_bids)

    def way_back(self, issue: Issue, bid: Bid) -> str:
        """The state to put it back in; none if it is not where the claim put it."""
        was_moved = not bid.is_from(issue.state)
        return bid.taken_from if was_moved and self._service.is_in_progress(issue) else ""

    def _delete_own(self, issue: Issue, bids: list[Bid]) -> None:
        for bid in filter(_is_own, bids):
            try:
                self._service.delete_comment(issue, bid.comment_id)
            except (Refused, Gone) as refusal:
                warn(f"a claim that was lost stays on {issue.id}: {refusal}")

    def _read_until(self, issue: Issue, is_fresh: Callable[[Standing], bool]) -> Standing:
        now = rounds.standing(self._service.remarks(issue))
        for pause in _PAUSES_SECONDS:
            if is_fresh(now):
                break
            time.sleep(pause)
            now = rounds.standing(self._service.remarks(issue))
        return now


def _is_own(bid: Bid) -> bool:
    return machine.is_this_one(bid.machine)


def is_ours(now: Standing) -> bool:
    return now.holder is not None and _is_own(now.holder)


def is_out_of_our_hands(now: Standing) -> bool:
    """False also for an issue with no claim on it, as 0.1.0 made them."""
    return now.is_over or (now.is_open and not is_ours(now))


def with_own_bid(now: Standing, claim: Claim | None) -> Standing:
    """If it is deleted, reworded or not shown, an earlier round must not pass for the latest."""
    if claim is None or now.round >= claim.round:
        return now
    bid = Bid("", claim.round, machine.name(), rounds.as_marked(claim.taken_from))
    return replace(now, round=bid.round, holder=bid, is_over=False, was_released=False, left_in="")


def why_not_ours(now: Standing) -> str:
    """Empty also for an issue with no claim on it, as 0.1.0 made them."""
    if now.holder and not is_ours(now):
        return f"it has gone to {now.holder.machine}"
    return "this machine was relieved of it" if now.was_released else ""
