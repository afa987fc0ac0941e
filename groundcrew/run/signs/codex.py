"""codex's signs: its transcript, and its terminal's title, which alone tells of a dialog.

It has no hook for a failed turn, and would stop to have any hook of crew's reviewed.
"""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from datetime import date, datetime, timedelta
from functools import lru_cache
from pathlib import Path
from typing import Generic, TypeVar

import msgspec

from groundcrew.foundation import files
from groundcrew.run.activity import Activity, Kind, Moment, Percent, Usage, fullest
from groundcrew.run.signs import transcript
from groundcrew.run.signs.words import ToolInput, end_of_turn
from groundcrew.session.signs import Signs, Whereabouts

T = TypeVar("T")

_DIALOG_TITLE = re.compile(r"\[_._\]_Action_Required")
_TURNS = (b'"type":"task_started"', b'"type":"task_complete"', b'"type":"turn_aborted"')
_PROMPTS = (b'"type":"UserMessage"', b'"type":"user_message"')
_CALLS = (b'"type":"function_call"', b'"type":"custom_tool_call"')
_PASSING = re.compile(r"overloaded|rate_limit|capacity|connection_failed|response_|internal_server")


class _Line(msgspec.Struct, Generic[T]):
    timestamp: datetime
    payload: T

    @property
    def at(self) -> float:
        return self.timestamp.timestamp()


class _Beginning(msgspec.Struct):
    cwd: str
    # A subagent's is an object.
    source: str = "cli"


class _Http(msgspec.Struct):
    http_status_code: int | None = None


class _Error(msgspec.Struct):
    message: str = ""
    codex_error_info: str | dict[str, _Http] | None = None


class _Event(msgspec.Struct):
    type: str
    last_agent_message: str | None = None
    error: _Error | None = None


class _Call(msgspec.Struct):
    name: str
    arguments: str = "{}"


class _Window(msgspec.Struct):
    used_percent: Percent
    resets_at: Moment | None = None


class _Limits(msgspec.Struct):
    primary: _Window | None = None
    secondary: _Window | None = None


class _Count(msgspec.Struct):
    rate_limits: _Limits


def read(signs: Signs, where: Whereabouts, title: str) -> Activity | None:
    launched_at = signs.launched_at
    rollout = _rollout(where, launched_at)
    if rollout is None:
        return None
    tail = transcript.part_of(rollout, where.conversations, end=True)
    turn = transcript.last_line(tail, _Line[_Event], *_TURNS)
    prompt = transcript.last_line(tail, _Line[_Event], *_PROMPTS)
    usage = _usage(tail, launched_at)
    if turn is None and b'"type":"session_meta"' not in tail:  # it began before the tail does
        found = Activity(kind="working", since=launched_at)
    elif turn is None or turn.at < launched_at:
        return None
    else:
        found = _after(turn, usage)
    if _DIALOG_TITLE.match(title):
        found = _question(tail, found.since) if found.kind == "working" else found
        found.in_dialog = True
    found.prompted_at = prompt.at if prompt and prompt.at >= launched_at else None
    found.usage = usage
    return found


def _after(turn: _Line[_Event], usage: Usage | None) -> Activity:
    event = turn.payload
    if event.type == "task_started":
        return Activity(kind="working", since=turn.at)
    if event.type == "turn_aborted":
        return Activity(kind="turn-ended", since=turn.at, detail="It was interrupted.")
    if event.error is None:
        return end_of_turn(turn.at, event.last_agent_message)
    kind = _kind_of(event.error)
    until = usage.spent_until if usage and kind == "limited" else None
    return Activity(kind=kind, since=turn.at, detail=event.error.message, until=until)


def _kind_of(error: _Error) -> Kind:
    info, status = error.codex_error_info or "other", None
    if isinstance(info, dict):
        info, http = next(iter(info.items()))
        status = http.http_status_code
    if info == "unauthorized" or status == 401:
        return "logged-out"
    if info.endswith(("usage_limit_exceeded", "spend_limit_exceeded")):
        return "limited"
    if status is not None:
        return "stumbled" if status in (408, 429) or status >= 500 else "turn-ended"
    is_passing = _PASSING.search(info) or error.message.startswith("stream disconnected")
    return "stumbled" if is_passing else "turn-ended"


def _question(tail: bytes, turn_began: float) -> Activity:
    call = transcript.last_line(tail, _Line[_Call], *_CALLS)
    if call is None or call.at < turn_began:
        return Activity(kind="asking", since=turn_began, detail="A dialog is open")
    given = files.decode_json(call.payload.arguments.encode(), ToolInput) or ToolInput()
    return Activity(kind="asking", since=call.at, detail=given.as_question(call.payload.name))


def _usage(tail: bytes, launched_at: float) -> Usage | None:
    count = transcript.last_line(tail, _Line[_Count], b'"used_percent":')
    if count is None or count.at < launched_at:
        return None
    limits = count.payload.rate_limits
    windows = filter(None, (limits.primary, limits.secondary))
    return fullest(Usage(it.used_percent, it.resets_at) for it in windows)


def _rollout(where: Whereabouts, launched_at: float) -> str | None:
    """Of the conversations in the agent's folder, the one that was written to last."""
    written = {}
    for path in _candidates(where, launched_at):
        with suppress(OSError):
            if (changed := os.lstat(path).st_mtime) >= launched_at:
                written[path] = changed
    for path in sorted(written, key=written.__getitem__, reverse=True):
        with suppress(EOFError):
            if _folder_of(path, where.conversations) == where.cwd:
                return path
    return None


def _candidates(where: Whereabouts, launched_at: float) -> Iterator[str]:
    """They are filed by the day on which they began, in a time zone that may not be crew's."""
    if where.reopened:
        yield where.reopened
    first = date.fromtimestamp(launched_at) - timedelta(1)
    for days in range((date.today() - first).days + 2):
        folder = Path(where.conversations, f"{first + timedelta(days):%Y/%m/%d}")
        with suppress(OSError):
            yield from (f"{folder}/{name}" for name in files.names_in(folder))


@lru_cache(maxsize=1024)
def _folder_of(rollout: str, conversations: str) -> str | None:
    """None for a subagent's or a script's. Raises EOFError, which is not kept, if it is early."""
    line = transcript.part_of(rollout, conversations, end=False)
    if not line.endswith(b"\n"):
        raise EOFError
    first = files.decode_json(line, _Line[_Beginning])
    return first.payload.cwd if first and first.payload.source != "exec" else None
