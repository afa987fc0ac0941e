"""claude's signs: what its hooks and status line were given, and its own note of its status.

No hook tells of a dialog that was answered or a turn that was interrupted. The note does.
"""

import re
import time
from pathlib import Path
from typing import Literal

import msgspec

from groundcrew.foundation import files, untrusted
from groundcrew.run.activity import MAX_DETAIL_CHARACTERS, Activity, Moment, Percent, Usage, fullest
from groundcrew.run.signs import transcript
from groundcrew.run.signs.words import ToolInput, end_of_turn
from groundcrew.session.signs import Signs, Whereabouts

_EVENTS = ("UserPromptSubmit", "PostToolUse", "PermissionRequest", "Stop", "StopFailure")
# The note and a hook are not written at the same instant.
_HOOK_LAG_SECONDS = 1.5
_USAGE_LIMIT = re.compile(r"hit your .*limit|limit reached|out of .*(usage|credits)", re.IGNORECASE)


class _Hook(msgspec.Struct):
    session_id: str = ""
    transcript_path: str = ""
    last_assistant_message: str | None = None
    error: str | None = None
    tool_name: str = "a tool"
    tool_input: ToolInput = msgspec.field(default_factory=ToolInput)


class _Note(msgspec.Struct, rename="camel"):
    session_id: str
    status: str
    status_updated_at: float
    waiting_for: str | None = None

    @property
    def since(self) -> float:
        return self.status_updated_at / 1000


class _Window(msgspec.Struct):
    used_percentage: Percent
    resets_at: Moment | None = None


class _StatusLine(msgspec.Struct):
    rate_limits: dict[str, _Window | None] = {}


class _Quota(msgspec.Struct, rename="camel"):
    status: Literal["rejected"]
    resets_at: Moment | None = None


class _ErrorLine(msgspec.Struct, rename="camel"):
    quota_limits: _Quota


def read(signs: Signs, where: Whereabouts) -> Activity | None:
    times = {event: signs.time_of(event) for event in _EVENTS}
    if not any(times.values()):
        return None
    prompt = signs.read("UserPromptSubmit", _Hook)
    note = _note(where, prompt.session_id, signs.launched_at) if prompt else None
    if note:  # which knows better; a subagent's tools go on behind a dialog, and after a turn
        times["PostToolUse"] = 0
    latest = max(reversed(_EVENTS), key=times.__getitem__)
    line = signs.read("statusLine", _StatusLine) or _StatusLine()
    windows = filter(None, line.rate_limits.values())
    usage = fullest(Usage(it.used_percentage, it.resets_at) for it in windows)

    hook, since = signs.read(latest, _Hook) or _Hook(), times[latest]
    match latest:
        case "PermissionRequest":
            question = hook.tool_input.as_question(hook.tool_name)
            found = Activity(kind="asking", since=since, detail=question, in_dialog=True)
        case "Stop":
            found = end_of_turn(since, hook.last_assistant_message)
        case "StopFailure":
            found = _failure(hook, since, where, usage)
        case _:
            found = Activity(kind="working", since=times["UserPromptSubmit"] or since)
    if note:
        found = _corrected(found, note)
    found.prompted_at, found.usage = times["UserPromptSubmit"] or None, usage
    return found


def _failure(hook: _Hook, since: float, where: Whereabouts, usage: Usage | None) -> Activity:
    found = Activity(kind="turn-ended", since=since, detail=hook.last_assistant_message)
    match hook.error:
        case "authentication_failed" | "oauth_org_not_allowed":
            found.kind = "logged-out"
        case "billing_error":
            found.kind = "limited"
        case "rate_limit" if _USAGE_LIMIT.search(found.detail or "", 0, MAX_DETAIL_CHARACTERS):
            found.kind = "limited"
            tail = transcript.part_of(hook.transcript_path, where.conversations, end=True)
            error = transcript.last_line(tail, _ErrorLine, b'"isApiErrorMessage":true')
            # The line may not be written yet, and the one before it is of an earlier limit.
            resets = (error and error.quota_limits.resets_at, usage and usage.spent_until)
            found.until = next((it for it in resets if it and it > since), None)
        case "rate_limit" | "overloaded" | "server_error":
            found.kind = "stumbled"
        case _:  # trying again would not help
            pass
    return found


def _corrected(hooked: Activity, note: _Note) -> Activity:
    is_mid_turn = hooked.kind == "working" or hooked.in_dialog
    has_settled = time.time() - max(note.since, hooked.since) > _HOOK_LAG_SECONDS
    is_of_this_dialog = hooked.in_dialog and note.since < hooked.since + _HOOK_LAG_SECONDS
    match note.status:
        case "waiting" if is_of_this_dialog or not is_mid_turn:
            hooked.in_dialog = True
        case "waiting" if has_settled:
            detail = f"A dialog is open ({note.waiting_for or 'it does not say which'})"
            return Activity(kind="asking", since=note.since, detail=detail, in_dialog=True)
        case "waiting":
            return Activity(kind="working", since=hooked.since, in_dialog=True)
        case "busy" if hooked.kind != "working":
            return Activity(kind="working", since=note.since)
        case "idle" | "shell" if is_mid_turn and has_settled:
            return Activity(kind="turn-ended", since=note.since, detail="It was interrupted.")
    return hooked


def _note(where: Whereabouts, session_id: str, launched_at: float) -> _Note | None:
    """Each running claude keeps one in its home, and a killed one leaves it there."""
    folder = Path(where.home, "sessions")
    for name in files.names_in(folder) if not folder.is_symlink() else ():
        if name.endswith(".json"):
            note = files.decode_json(untrusted.read(folder / name) or b"", _Note)
            if note and note.session_id == session_id and note.since >= launched_at:
                return note
    return None
