"""Progress notes from a prepare hook.

Whoever runs the hook holds the run's lock until it ends, and a confined hook sees no state folder.
So the hook's `crew progress` hands its note to that process, through a pipe that it inherits.
"""

import os
import select
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from groundcrew.foundation import names
from groundcrew.foundation.parallel import Job

# The pipe's descriptor and inode, and the task's id.
VARIABLE = "GROUNDCREW_HOOK"

_MOST_BYTES = 100_000
_GLANCE_SECONDS = 0.05


@contextmanager
def taking(task_id: str, report: Callable[[str], object]) -> Iterator[tuple[int, dict[str, str]]]:
    """Gives the descriptor and the variable for the hook. Every note is reported by the end."""
    ours, theirs = os.pipe()
    hook_ended = threading.Event()
    reading = Job(lambda: _read(ours, hook_ended, report))
    try:
        yield theirs, {VARIABLE: f"{theirs} {os.fstat(theirs).st_ino} {task_id}"}
    finally:
        os.close(theirs)
        hook_ended.set()
    reading.result()


def hooked_task() -> str | None:
    """The task whose hook this process is part of."""
    return os.environ.get(VARIABLE, "").split(" ", 2)[-1] or None


def send(note: str, reference: str | None) -> str | None:
    """The task that it went to; None unless that task's hook is running this."""
    task_id = hooked_task()
    if task_id and (reference is None or names.match_task(reference, [task_id])):
        with suppress(OSError, ValueError):
            descriptor, inode = map(int, os.environ[VARIABLE].split(" ")[:2])
            if os.fstat(descriptor).st_ino == inode:  # else a program between has closed it
                os.write(descriptor, note.encode() + b"\0")
                return task_id
    return None


def _read(descriptor: int, hook_ended: threading.Event, report: Callable[[str], object]) -> None:
    """A daemon of the hook's may keep the pipe open, so its end is not waited for."""
    room, unfinished = _MOST_BYTES, b""
    with open(descriptor, "rb", buffering=0) as pipe:
        poller = select.poll()
        poller.register(pipe)
        while room:
            was_last_look = hook_ended.is_set()
            if poller.poll(0 if was_last_look else _GLANCE_SECONDS * 1000):
                if not (chunk := pipe.read(room)):
                    return
                room -= len(chunk)
                *notes, unfinished = (unfinished + chunk).split(b"\0")
                for note in filter(bytes.strip, notes):
                    report(note.decode(errors="replace"))
            elif was_last_look:
                return
