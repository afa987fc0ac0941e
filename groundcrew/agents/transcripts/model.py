"""What a transcript holds, whichever CLI wrote it."""

from collections.abc import Iterator
from typing import Annotated, Literal, Protocol

import msgspec

Count = Annotated[int, msgspec.Meta(ge=0, le=10**15)]
Dollars = Annotated[float, msgspec.Meta(ge=0, le=10**9)]
FormatName = Literal["claude", "codex", "gemini"]


class Transcript(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    format: FormatName
    # A folder that no agent can replace, and the path from there, on which no link is followed.
    root: str
    file: str


class Tokens(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    """No token is in two of these."""

    input: int
    output: int
    cache_read: int
    cache_write: int

    @property
    def total(self) -> int:
        return self.input + self.output + self.cache_read + self.cache_write

    def __add__(self, other: "Tokens") -> "Tokens":
        return Tokens(*(ours + theirs for ours, theirs in self._beside(other)))

    def beyond(self, other: "Tokens") -> "Tokens":
        return Tokens(*(max(ours - theirs, 0) for ours, theirs in self._beside(other)))

    def _beside(self, other: "Tokens") -> Iterator[tuple[int, int]]:
        return zip(msgspec.structs.astuple(self), msgspec.structs.astuple(other), strict=True)


NO_TOKENS = Tokens(0, 0, 0, 0)


class Usage(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True):
    tokens: Tokens
    # Only if the CLI has stated it for all of those tokens.
    cost_usd: float | None = None


class Opening(msgspec.Struct, frozen=True):
    ts: str
    # Where it began: a path, or only the hash of one.
    folder: str = ""
    folder_sha256: str = ""


class Figures(msgspec.Struct, frozen=True):
    """What a line says of tokens: those of one reply, or the whole conversation's so far."""

    ts: str = ""
    reply_id: str = ""
    reply: Tokens | None = None
    so_far: Usage | None = None


class Entry(msgspec.Struct, frozen=True, rename="camel", omit_defaults=True, kw_only=True):
    ts: str
    kind: Literal["user", "agent", "call", "result", "error"]
    tool: str | None = None
    text: str
    # For a format that writes an entry again when it changes.
    id: str | None = None


class Format(Protocol):
    """A module beside this one. Each function takes a line, which may be anything."""

    def opening(self, line: bytes) -> Opening | None: ...

    def figures(self, line: bytes) -> Figures | None: ...

    def entries(self, line: bytes) -> Iterator[Entry]: ...


def arguments_as_text(arguments: object) -> str:
    """A shell command as it was typed, and anything else as JSON."""
    if isinstance(arguments, dict):
        command = arguments.get("command") or arguments.get("cmd")
        if isinstance(command, str):
            return command
    return msgspec.json.format(msgspec.json.encode(arguments), indent=0).decode()
