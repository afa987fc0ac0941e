"""Whose an issue is, read from crew's comments on it. Every machine comes to the same answer.

Each time that an issue is run is a numbered round. A machine bids for the round after the last one
that it has seen end, and the first bid for a round wins it. A later bid for that round never
counts, however late it comes and whether or not it is withdrawn. Nothing here goes by a clock.
"""

import re
from collections.abc import Iterable

import msgspec

from .comment import Comment, completion_mark, mark_of

_ROUND = r"round (?P<round>[0-9]{1,9})"
_BID = re.compile(rf"crew claim of {_ROUND} by (?P<machine>\S+) from (?P<state>.*)")
_END = re.compile(
    rf"crew (?:run (?P<run>.*?) )?(?P<how>ended|released)(?: {_ROUND}(?: in (?P<state>.*))?)?"
)


class Remark(msgspec.Struct, frozen=True):
    """A comment as the tracker shows it."""

    id: str
    markdown: str
    by_member: bool
    """The tracker says that its author works on the project. Anybody can type crew's words."""


class Bid(msgspec.Struct, frozen=True):
    comment_id: str
    round: int
    machine: str
    taken_from: str

    def is_from(self, state: str) -> bool:
        return as_marked(state) == self.taken_from


class Standing(msgspec.Struct):
    """Of the latest round, if there has been one."""

    round: int = 0
    holder: Bid | None = None
    is_over: bool = False
    was_released: bool = False
    """It is over though its run did not end: it never began, or its machine was relieved."""
    left_in: str = ""
    """The ready state that its run had to leave the issue in."""
    # Of every round:
    bids: list[Bid] = []
    marks: list[str] = []
    runs_heard: set[str] = set()

    @property
    def is_open(self) -> bool:
        return self.holder is not None and not self.is_over

    @property
    def lost_bids(self) -> list[Bid]:
        winners = {bid.round: bid for bid in reversed(self.bids)}
        return [bid for bid in self.bids if bid != winners[bid.round]]

    def bids_for(self, number: int) -> list[Bid]:
        return [bid for bid in self.bids if bid.round == number]


def standing(remarks: Iterable[Remark]) -> Standing:
    """`remarks` are in the tracker's own order, the earliest first."""
    now, ends = Standing(), []
    for remark in remarks:
        if not (remark.by_member and (mark := mark_of(remark.markdown))):
            continue
        now.marks.append(mark)
        if bid := _BID.fullmatch(mark):
            now.bids.append(Bid(remark.id, int(bid["round"]), bid["machine"], bid["state"]))
        elif end := _END.fullmatch(mark):
            ends.append(end)
    now.runs_heard = {end["run"] for end in ends if end["run"] is not None}
    numbered = [(int(end["round"]), end) for end in ends if end["round"]]
    now.round = max([0, *(bid.round for bid in now.bids), *(number for number, _ in numbered)])
    now.holder = next((bid for bid in now.bids if bid.round == now.round), None)
    if end := next((end for number, end in numbered if number == now.round), None):
        now.is_over, now.was_released = True, end["how"] == "released"
        now.left_in = end["state"] or ""
    return now


def as_marked(state: str) -> str:
    """A mark is one span of code."""
    return " ".join(state.replace("`", "'").split())


def bid_comment(number: int, machine: str, state: str) -> Comment:
    mark = f"crew claim of round {number} by {machine} from {as_marked(state)}"
    return Comment("crew: claimed", "", mark, [[("text", "Machine: "), ("code", machine)]])


def ending_mark(run_id: str, number: int, left_in: str) -> str:
    where = f" in {as_marked(left_in)}" if left_in else ""
    return f"{completion_mark(run_id)} round {number}{where}"


def release_comment(bid: Bid, why: str, run_id: str = "") -> Comment:
    """`why` goes on from the machine's name. Only that machine knows the `run_id`."""
    run = f"run {run_id} " if run_id else ""
    mark = f"crew {run}released round {bid.round}"
    return Comment("crew: released", "", mark, [[("code", bid.machine), ("text", f" {why}")]])
