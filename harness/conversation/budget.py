"""What all the conversations of one `crewspec run` may spend between them."""

import time
from pathlib import Path

import msgspec

from .transcript import Aside, Run
from .turns import Turn


class _Spent(msgspec.Struct):
    """By one run. None stands for "the agent does not say"."""

    tokens: int | None
    cost: float | None


class Budget(msgspec.Struct):
    cost: float | None
    tokens: int | None
    seconds: float | None
    #: A file with a line for each run that has ended, which xdist's workers share.
    ledger: str
    started: float = msgspec.field(default_factory=time.time)

    def charge(self, run: Run) -> None:
        read, written = run.usage.input_tokens, run.usage.output_tokens
        spent = _Spent((read or 0) + (written or 0), run.usage.cost_usd or 0)
        if run.outcome != "broke down":  # which may have ended before the agent could say
            # A total hides that one turn lacks a figure, or that only the judge gave one.
            parts = [run.usage, *(e.usage for e in run.events if isinstance(e, Turn | Aside))]
            if any(None in (each.input_tokens, each.output_tokens) for each in parts):
                spent.tokens = None
            if any(each.cost_usd is None for each in parts):
                spent.cost = None
        with Path(self.ledger).open("ab") as file:
            file.write(msgspec.json.encode(spent) + b"\n")

    def refusal(self) -> str:
        """Why no other run may start, if that is so."""
        if self.seconds and time.time() - self.started >= self.seconds:
            return f"the budget of {self.seconds:g} s is spent"
        whole_lines = Path(self.ledger).read_bytes().rpartition(b"\n")[0]
        spent = msgspec.json.Decoder(_Spent).decode_lines(whole_lines)
        for what in ("cost", "tokens"):
            if (limit := getattr(self, what)) is None:
                continue
            amounts = [getattr(each, what) for each in spent]
            if None in amounts:
                return f"an agent does not report its {what}, so --max-{what} cannot be kept"
            if round(sum(amounts), 9) >= limit:
                size = f"${limit:g}" if what == "cost" else f"{limit:,} tokens"
                return f"the budget of {size} is spent"
        return ""
