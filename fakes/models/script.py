"""What the stand-in model does, chosen by a request's content and never by its order.

The CLIs send side requests, retry and resume, so the server keeps no state: the newest thing
that the user said picks a rule, and the calls made since then say which of its steps is next.

    - when: add the notes          # text that the user's message contains
      steps:
        - run: git status          # a call to the CLI's own shell tool
        - call: {tool: Read, input: {file_path: notes.md}}
        - say: All done.           # ends the turn, as does `- fail: MESSAGE`, an API error
"""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import msgspec

NO_REPLY = "The model server has no reply for this."


class ToolCall(msgspec.Struct, forbid_unknown_fields=True):
    tool: str
    input: dict[str, Any] = {}


class Step(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    run: str | None = None
    call: ToolCall | None = None
    say: str | None = None
    fail: str | None = None

    def __post_init__(self) -> None:
        if sum(value is not None for value in msgspec.structs.astuple(self)) != 1:
            raise ValueError("a step is exactly one of run, call, say and fail")


class Rule(msgspec.Struct, forbid_unknown_fields=True):
    when: str
    steps: list[Step]


class Entry(NamedTuple):
    """One piece of a conversation, whichever API carried it."""

    kind: Literal["user", "assistant", "call", "result"]
    text: str


def parse_script(text: str) -> list[Rule]:
    return msgspec.yaml.decode(text, type=list[Rule])


def next_step(script: Sequence[Rule], history: Sequence[Entry]) -> Step:
    for position in reversed(range(len(history))):
        kind, text = history[position]
        rule = next((rule for rule in script if kind == "user" and rule.when in text), None)
        if rule is not None:
            taken = sum(entry.kind in ("call", "assistant") for entry in history[position:])
            return rule.steps[taken] if taken < len(rule.steps) else Step(say=NO_REPLY)
    return Step(say=NO_REPLY)
