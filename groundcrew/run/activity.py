"""What a live agent is doing. It is *reported*: the agent can write all that this is read from."""

from typing import Literal

from groundcrew.foundation.files import Stored

Kind = Literal[
    "working",
    "turn-ended",  # it is at its prompt, with nothing to ask
    "asking",
    "stumbled",  # its turn failed for a passing reason, such as an overload or the network
    "limited",
    "logged-out",
]

MAX_DETAIL_CHARACTERS = 2000


class Usage(Stored):
    """Of the account's windows of usage, the fullest."""

    percent: float
    resets_at: float | None = None


class Activity(Stored, kw_only=True):
    """Times are seconds since the epoch."""

    kind: Kind
    # The same at every look, until the agent does something else.
    since: float
    # The question, the error, or the last words of the turn. It is not yet printable.
    detail: str | None = None
    # When a limit resets, if the CLI says.
    until: float | None = None
    # A dialog is open, so that keys would choose an answer and not make a prompt.
    in_dialog: bool = False
    # When this launch last took a prompt. A later time than before confirms a message.
    prompted_at: float | None = None
    usage: Usage | None = None

    @property
    def waits_for_person(self) -> bool:
        return self.kind in ("asking", "logged-out")
