"""Settles who has an issue through the tracker itself. `rounds.py` has the rules."""

import time
from collections.abc import Callable

from . import machine, rounds
from .http import Refused
from .protocol import Gone, Rejected, SourceError, warn
from .rounds import Bid, Standing
from .service import Issue, Service

# Before each further read, while the tracker does not yet show what it has taken.
_PAUSES_SECONDS = (0.2, 0.6, 1.5)


class Arbiter:
    def __init__(self, service: Service) -> None:
        self._service = service

    def read(self, issue: Issue, known_round: int = 0) -> Standing:
        return self._read_until(issue, lambda now: now.round >= known_round)

    def win(self, issue: Issue, before: Standing) -> Standing:
        """Bid for the next round. After an error the bid may stand, and the next claim finds it."""
        number = before.round + 1
        try:
            self._service.post(issue, rounds.bid_comment(number, machine.name(), issue.state))
        except Refused as refusal:
            raise Rejected(f"a claim is a comment, and {issue.id} takes none: {refusal}") from None

        def shows_bid(now: Standing) -> bool:
            return any(it.round == number and machine.is_this_one(it.machine) for it in now.bids)

        now = self._read_until(issue, shows_bid)
        self.withdraw(issue, now)
        if now.holder and now.round >= number and not is_ours(now):
            raise Rejected(f"{now.holder.machine} claimed {issue.id} first")
        # Only a read that has our bid is sure to have every earlier one.
        if not (shows_bid(now) and now.is_open):
            raise SourceError(f"{issue.id} does not show this machine's claim yet")
        return now

    def withdraw(self, issue: Issue, now: Standing) -> None:
        """Only for tidiness, since a lost bid stands in nobody's way."""
        for bid in now.lost_bids:
            if machine.is_this_one(bid.machine):
                try:
                    self._service.delete_comment(issue, bid.comment_id)
                except (Refused, Gone) as refusal:
                    warn(f"a claim that was lost stays on {issue.id}: {refusal}")

    def way_back(self, issue: Issue, bid: Bid) -> str:
        """The state to put it back in; none if it is not where the claim put it."""
        was_moved = rounds.as_marked(issue.state) != bid.taken_from
        return bid.taken_from if was_moved and self._service.is_in_progress(issue) else ""

    def _read_until(self, issue: Issue, is_fresh: Callable[[Standing], bool]) -> Standing:
        now = rounds.standing(self._service.remarks(issue))
        for pause in _PAUSES_SECONDS:
            if is_fresh(now):
                break
            time.sleep(pause)
            now = rounds.standing(self._service.remarks(issue))
        return now


def is_ours(now: Standing) -> bool:
    return now.holder is not None and machine.is_this_one(now.holder.machine)


def why_not_ours(now: Standing) -> str:
    """Empty also for an issue with no claim on it, as 0.1.0 made them."""
    if now.holder and not is_ours(now):
        return f"it has gone to {now.holder.machine}"
    return "this machine was relieved of it" if now.was_released else ""
