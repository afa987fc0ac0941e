"""The bundle's side of protocol 1: one request on stdin, one answer on stdout."""

from __future__ import annotations

import gc
import json
import os
import stat
import sys

TYPE_CHECKING = False  # every tick runs this module, and importing `typing` would show
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Any

    from .messages import Command, Source

OUTCOMES = ("delivered", "failed", "stopped")


class SourceError(Exception):
    """A failure that the user can act on; its message is the answer."""


class Rejected(Exception):
    """The task cannot be claimed; the message says why."""


class Gone(SourceError):
    """The task is deleted or sealed, so no retry would ever get a report through to it."""


class RateLimited(SourceError):
    """`retry_at` is the end of the limit, in ISO 8601."""

    def __init__(self, message: str, retry_at: str) -> None:
        super().__init__(message)
        self.retry_at = retry_at


def main(command: Command, connect: Callable[[], Source]) -> None:
    run_and_leave(lambda: serve(command, connect))


def run_and_leave(work: Callable[[], None]) -> None:
    """Collecting garbage and tearing down would only add to the time of a call."""
    gc.disable()
    work()
    sys.stdout.flush()
    os._exit(0)


def serve(command: Command, connect: Callable[[], Source]) -> None:
    respond(lambda request: _dispatch(command, request, connect()))


def respond(handle: Callable[[dict[str, Any]], object]) -> None:
    answer: dict[str, object]
    try:
        answer = {"ok": True, "data": handle(_read_request())}
    except (SourceError, OSError) as error:
        message = str(error)
        if isinstance(error, OSError) and error.filename:
            message = f"{error.filename}: {error.strerror}"
        when = {"retryAt": error.retry_at} if isinstance(error, RateLimited) else {}
        answer = {"ok": False, "error": {"message": message, **when}}
    print(json.dumps(answer, separators=(",", ":")))


def warn(message: str) -> None:
    """Add a line to crew's log."""
    print(message, file=sys.stderr)


def setting(name: str, default: str = "") -> str:
    return os.environ.get(name, "").strip() or default


def scratch_path(name: str, *, is_folder: bool = False) -> str:
    """Anything of another type that is there is set aside."""
    scratch = setting("GROUNDCREW_FORGE_SCRATCH") or setting("GROUNDCREW_SOURCE_SCRATCH")
    if not scratch:
        raise SourceError("GROUNDCREW_SOURCE_SCRATCH is not set; set it to a private folder")
    path = os.path.join(scratch, name)
    try:
        mode = os.lstat(path).st_mode
    except FileNotFoundError:
        return path
    if not (stat.S_ISDIR(mode) if is_folder else stat.S_ISREG(mode)):
        set_aside(path)
    return path


def set_aside(damaged: str) -> None:
    place = f"{damaged}.damaged-{os.urandom(4).hex()}"
    try:
        os.rename(damaged, place)
    except FileNotFoundError:
        return  # another call got there first
    warn(f"{damaged} was damaged, so it has been moved to {place}")


def _read_request() -> dict[str, Any]:
    try:
        request = json.loads(sys.stdin.buffer.read())
    except ValueError as error:
        raise SourceError(f"the request is not JSON: {error}") from None
    if not isinstance(request, dict):
        raise SourceError("the request must be a JSON object")
    return request


def _dispatch(command: Command, request: dict[str, Any], source: Source) -> dict[str, object]:
    if command == "list":
        return {"tasks": source.list_tasks()}
    task_id = request.get("id")
    if not isinstance(task_id, str) or not task_id:
        raise SourceError('the request needs the task\'s "id", as a string')
    if command == "get":
        return {"task": source.get_task(task_id)}
    try:
        return _update(source, task_id, request.get("event"))
    except Rejected as rejection:
        return {"result": "rejected", "reason": str(rejection)}
    except Gone as gone:
        if request["event"]["type"] == "claimed":
            return {"result": "rejected", "reason": str(gone)}
        warn(f"the report stays in crew's record only: {gone}")
        return {"result": "ok"}


def _update(source: Source, task_id: str, event: Any) -> dict[str, object]:
    match event:
        case {"type": "claimed"}:
            source.claim(task_id, event.get("runId", ""))
        case {"type": "progress", "note": str(note)}:
            source.progress(task_id, event.get("runId", ""), note, event.get("artifacts", []))
        case {"type": "completed", "outcome": outcome} if outcome in OUTCOMES:
            source.complete(task_id, event)
            if not event.get("neverStarted"):
                return {"result": "ok", "ready": False}
        case {"type": "continuing"} if hasattr(source, "confirm"):
            source.confirm(task_id)
        case {"type": "finished"}:
            source.finish(task_id)
            return {"result": "ok", "ready": False}
        case _:
            raise SourceError(f"not a protocol 1 event: {json.dumps(event)[:200]}")
    return {"result": "ok"}
