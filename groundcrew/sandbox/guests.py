"""Sandboxes of a task besides its agent's, such as that of `crew shell`.

Each has a folder in the session's, which its supervisor keeps locked for as long as it lives.
"""

import fcntl
import os
import signal
import time
from contextlib import suppress

from groundcrew.foundation import files, locks, places, untrusted
from groundcrew.foundation.errors import CrewError

_PREFIX, _PID = "guest-", "pid"
_CLOSING_SECONDS = 30


class Guest:
    def __init__(self, slug: str) -> None:
        self.name = _PREFIX + os.urandom(4).hex()
        self.session = f"{slug}/{self.name}"
        self._folder = places.session_folder(self.session)
        for folder in (self._folder.parent, self._folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # For the supervisor to inherit.
        self.lock = os.open(self._folder, os.O_RDONLY)
        fcntl.flock(self.lock, fcntl.LOCK_EX)

    def note_supervisor(self, pid: int) -> None:
        files.write_script(self._folder / _PID, str(pid))

    @property
    def was_closed(self) -> bool:
        """By another command, and not by its own program's end."""
        return not (self._folder / _PID).exists()

    def leave(self) -> None:
        with suppress(FileNotFoundError):  # a cleanup is at it too
            untrusted.delete(self._folder)
        os.close(self.lock)


def sessions(slug: str) -> list[str]:
    """Of those that are open, for `SandboxFolder`."""
    session = places.session_folder(slug)
    names = (name for name in files.names_in(session) if name.startswith(_PREFIX))
    return [f"{slug}/{name}" for name in names if locks.is_held(session / name)]


def close_all(slug: str) -> None:
    """Before a sandbox is set up or added to. What runs in another could lay links in its way."""
    for session in sessions(slug):
        note = places.session_folder(session) / _PID
        with suppress(OSError, ValueError):
            supervisor = int(note.read_text())
            note.unlink()
            os.kill(supervisor, signal.SIGALRM)
    deadline = time.monotonic() + _CLOSING_SECONDS
    while sessions(slug):
        if time.monotonic() > deadline:
            raise CrewError("a `crew shell` of this task does not close. End it, and try again.")
        time.sleep(0.01)
