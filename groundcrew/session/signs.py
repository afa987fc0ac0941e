"""The folder in which an agent leaves signs of what it is doing: the latest of each name.

A sign is left by a line of shell, since a hook may come with every use of a tool.
"""

import os
import shlex
from contextlib import suppress
from typing import Literal, TypeVar

from groundcrew.foundation import files, untrusted
from groundcrew.foundation.files import Stored
from groundcrew.session.folder import SessionFolder

T = TypeVar("T")

AT_WORK = "at-work"
_MAX_SIGN_BYTES = 1 << 20


class Whereabouts(Stored, kw_only=True):
    """Where a launch's CLI keeps its own account of itself. No agent can write this."""

    cli: Literal["claude", "codex"]
    cwd: str
    home: str
    # No transcript outside this folder is read.
    conversations: str
    # The transcript that the launch continues, if its place does not follow from the date.
    reopened: str | None = None


def leaving(session: SessionFolder, name: str) -> str:
    """Shell text that keeps its input as that sign. It never fails, which would block the CLI."""
    sign = shlex.quote(str(session.signs / name))
    return f"{{ cat > {sign}.$$ && mv -f {sign}.$$ {sign}; }} 2> /dev/null || true"


def shortcut(session: SessionFolder) -> str:
    """A line for the session's `crew`, which answers `activity working` without starting Python."""
    sign = shlex.quote(str(session.signs / AT_WORK))
    return f'[ "$*" = "activity working" ] && true 2> /dev/null >> {sign} && exit\n'


class Signs:
    """Those of the latest launch. A confined agent may have put anything there."""

    def __init__(self, session: SessionFolder) -> None:
        self._session, self._folder = session, str(session.signs)
        self.launched_at = float("inf")
        with suppress(OSError):
            self.launched_at = session.started.stat().st_mtime

    def time_of(self, name: str) -> float:
        """0 if there is none."""
        with suppress(OSError):
            if (left := os.lstat(f"{self._folder}/{name}").st_mtime) >= self.launched_at:
                return left
        return 0

    def read(self, name: str, shape: type[T]) -> T | None:
        path = f"{self._session.signs.name}/{name}"
        if self.time_of(name):
            with suppress(OSError), untrusted.open_below(self._session.path, path) as sign:
                return files.decode_json(sign.read(_MAX_SIGN_BYTES), shape)
        return None
