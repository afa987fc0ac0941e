"""What an agent did, in the same shape whichever driver saw it."""

from collections.abc import Iterable
from typing import Any, Self

import msgspec


class Call(msgspec.Struct):
    """One use of a tool. It is not `ok` until a result says so."""

    tool: str
    input: Any = None
    output: Any = None
    ok: bool = False
    pending: bool = False

    def returned(self, output: Any) -> None:
        """Take a result in which the tool may itself say that it failed, or awaits a yes."""
        fields = output if isinstance(output, dict) else {}
        self.output = output
        self.pending = fields.get("pendingConfirmation") is True
        self.ok = self.pending or fields.get("ok") is not False

    def raised(self, error: Any) -> None:
        self.output, self.ok, self.pending = error, False, False


class Usage(msgspec.Struct, omit_defaults=True):
    """What was spent. None stands for "the agent does not say", which is not zero."""

    input_tokens: int | None = None
    output_tokens: int | None = None
    cost_usd: float | None = None

    @classmethod
    def total(cls, parts: Iterable["Usage"]) -> Self:
        columns = zip(*map(msgspec.structs.astuple, parts), strict=True)
        known = [[value for value in column if value is not None] for column in columns]
        return cls(*(sum(values) if values else None for values in known))

    @classmethod
    def whole(cls, parts: Iterable["Usage"]) -> Self:
        """As `total`, but a figure that any part lacks is not known."""
        columns = zip(*map(msgspec.structs.astuple, parts), strict=True)
        return cls(*(None if None in column else sum(column) for column in columns))


class Turn(msgspec.Struct, tag="turn"):
    """One message to the agent, and all that it did in reply."""

    said: str
    calls: list[Call] = []
    answer: str = ""
    seconds: float = 0.0
    usage: Usage = msgspec.field(default_factory=Usage)
    line: int = 0  # of the step, in its feature file


class Command(msgspec.Struct, tag="command"):
    """A shell command that was run beside the agent. Its output includes standard error."""

    command: str
    exit_code: int
    output: str
    seconds: float = 0.0
    clean_up: bool = False
    line: int = 0
