"""What all the conversations of one `crewspec run` may spend between them."""

import time
from dataclasses import dataclass, field
from typing import Any

from .transcript import Aside, Run
from .turns import Turn

#: The `cost` and `tokens` of one run. None stands for "the agent does not say".
Spent = dict[str, float | None]


@dataclass
class Budget:
    """Kept by the main process, since a worker may have another disk and another clock."""

    cost: float | None
    tokens: int | None
    seconds: float | None
    started: float = field(default_factory=time.monotonic)
    #: The part of the cost and of the tokens that is this shard's.
    share: float = 1
    spent: list[Spent] = field(default_factory=list)

    def charge(self, run: Run) -> None:
        self.spent.append(_spent_by(run))

    def refusal(self) -> str:
        """Why no other run may start, if that is so."""
        if self.seconds and time.monotonic() - self.started >= self.seconds:
            return f"the budget of {self.seconds:g} s is spent"
        for what in ("cost", "tokens"):
            if (limit := getattr(self, what)) is None:
                continue
            amounts = [each[what] for each in self.spent]
            if None in amounts:
                return f"an agent does not report its {what}, so --max-{what} cannot be kept"
            if round(sum(filter(None, amounts)), 9) >= round(limit * self.share, 9):
                size = f"${limit:g}" if what == "cost" else f"{limit:,} tokens"
                part = f"this shard's {self.share:.0%} of " if self.share < 1 else ""
                return f"{part}the budget of {size} is spent"
        return ""

    def serve(self, channel: Any) -> None:
        """Answer a worker's `BorrowedBudget`."""

        def answer(message: Spent | float) -> None:
            if isinstance(message, dict):
                self.spent.append(message)
            else:
                self.share = message
                channel.send(self.refusal())

        channel.setcallback(answer)


@dataclass
class BorrowedBudget:
    """In an xdist worker: the main process's, over a channel."""

    channel: Any
    share: float = 1

    def charge(self, run: Run) -> None:
        self.channel.send(_spent_by(run))

    def refusal(self) -> str:
        self.channel.send(self.share)
        return str(self.channel.receive())


def _spent_by(run: Run) -> Spent:
    tokens = (run.usage.input_tokens or 0) + (run.usage.output_tokens or 0)
    spent: Spent = {"tokens": tokens, "cost": run.usage.cost_usd or 0}
    if run.outcome != "broke down":  # which may have ended before the agent could say
        # A total hides that one turn lacks a figure, or that only the judge gave one.
        parts = [run.usage, *(e.usage for e in run.events if isinstance(e, Turn | Aside))]
        if any(None in (each.input_tokens, each.output_tokens) for each in parts):
            spent["tokens"] = None
        if any(each.cost_usd is None for each in parts):
            spent["cost"] = None
    return spent
