"""What a live agent is doing. It is *reported*: the agent can write all that this is read from."""

from collections.abc import Iterable
from typing import Annotated, Literal

import msgspec

from groundcrew.foundation.files import Stored

Kind = Literal[
    "working",
    "turn-ended",  # it is at its prompt, with nothing to ask
    "asking",
    "stumbled",  # its turn failed for a passing reason, such as an overload or the network
    "limited",
    "logged-out",
]

# What is read as one of these can be shown as one.
Moment = Annotated[float, msgspec.Meta(ge=0, le=1e11)]
Percent = Annotated[float, msgspec.Meta(ge=0, le=1000)]

MAX_DETAIL_CHARACTERS = 2000


class Usage(Stored):
    """Of the account's windows of usage, the fullest."""

    percent: Percent
    resets_at: Moment | None = None

    @property
    def spent_until(self) -> float | None:
        return self.resets_at if self.percent >= 100 else None


def fullest(windows: Iterable[Usage]) -> Usage | None:
    """Of those that are spent, the last to reset."""
    return max(windows, key=lambda it: (min(it.percent, 100), it.resets_at or 0), default=None)


class Activity(Stored, kw_only=True):
    """Times are seconds since the epoch."""

    kind: Kind
    # The same at every look, until the agent does something else.
    since: Moment
    # The question, the error, or the last words of the turn. It is not yet printable.
    detail: str | None = None
    # When a limit resets, if the CLI says.
    until: Moment | None = None
    # A dialog is open, so that keys would choose an answer and not make a prompt.
    in_dialog: bool = False
    # When this launch last took a prompt. A later time than before confirms a message.
    prompted_at: Moment | None = None
    usage: Usage | None = None

    @property
    def waits_for_person(self) -> bool:
        return self.kind in ("asking", "logged-out")

    @property
    def explains_stillness(self) -> bool:
        """Whether a person is told this, and so need not be told that its screen is quiet."""
        return self.waits_for_person or self.kind == "limited"
