"""What the stand-in model does, chosen by a request's content and never by its order.

The CLIs send side requests, retry and resume, so the server keeps no state: the newest thing
that the user said picks a rule, and the calls made since then say which of its steps is next.

    - when: add the notes          # text that the user's message contains
      steps:
        - run: git status          # a call to the CLI's own shell tool
        - call: {tool: Read, input: {file_path: notes.md}}
        - say: All done.           # ends the turn, as does `- fail: MESSAGE`, an API error
        - ask: Red or blue?        # the CLI's own dialog; codex has one only in plan mode
        - refuse: {why: overloaded, times: 1}

`refuse` answers as the vendor does when it is `overloaded` (529), `rate-limited` (429), at a
`usage-limit` that resets in `seconds`, or `logged-out` (401). It lasts for ever, or for so many
`seconds` from its first request, or for so many `times` that the user says something, however
often the CLI retries. Then the next step follows. Only this is remembered between requests.
"""

import math
import time
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

import msgspec

NO_REPLY = "The model server has no reply for this."


class ToolCall(msgspec.Struct, forbid_unknown_fields=True):
    tool: str
    input: dict[str, Any] = {}


class Refusal(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    why: Literal["overloaded", "rate-limited", "usage-limit", "logged-out"]
    times: int | None = None
    seconds: float | None = None
    # Seconds since the epoch. With `seconds`, it is set at the first request.
    until: int | None = None
    # How much the user had said by the first request.
    first_prompt: int = 0


class Step(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    run: str | None = None
    call: ToolCall | None = None
    say: str | None = None
    fail: str | None = None
    ask: str | None = None
    refuse: Refusal | None = None

    def __post_init__(self) -> None:
        if sum(value is not None for value in msgspec.structs.astuple(self)) != 1:
            raise ValueError("a step is exactly one of run, call, say, fail, ask and refuse")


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
            return _step_after(rule.steps, taken, history)
    return Step(say=NO_REPLY)


def _step_after(steps: list[Step], taken: int, history: Sequence[Entry]) -> Step:
    """A refusal leaves nothing in the history, so it is not counted among the steps taken."""
    for step in steps:
        if step.refuse:
            if taken == 0 and _holds(step.refuse, history):
                return step
        elif taken == 0:
            return step
        else:
            taken -= 1
    return Step(say=NO_REPLY)


def _holds(refusal: Refusal, history: Sequence[Entry]) -> bool:
    if refusal.seconds is not None and refusal.until is None:
        refusal.until = math.ceil(time.time() + refusal.seconds)
    if refusal.until is not None and time.time() >= refusal.until:
        return False
    if refusal.times is None:
        return True
    refusal.first_prompt = refusal.first_prompt or _prompts(history)
    return _prompts(history) < refusal.first_prompt + refusal.times


def _prompts(history: Sequence[Entry]) -> int:
    return sum(entry.kind == "user" for entry in history)
