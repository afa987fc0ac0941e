"""What crew needs of a service manager, and asking one."""

import shlex
from pathlib import Path
from typing import Protocol

from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError

RESTART_SECONDS = 10

_TIMEOUT_SECONDS = 60


class Manager(Protocol):
    """A module beside this one."""

    def file(self) -> Path: ...

    def render(self, argv: list[str], environment: dict[str, str]) -> bytes: ...

    def require(self) -> None:
        """Raises unless the manager answers."""

    def start(self) -> None:
        """From `file`, now and at each boot. One that is running starts anew."""

    def remove(self) -> None: ...

    def advice(self) -> list[str]: ...


def ask(*argv: str) -> process.Finished:
    try:
        return process.run(argv, timeout=_TIMEOUT_SECONDS)
    except OSError as error:
        return process.Finished(127, b"", f"{argv[0]}: {error.strerror}".encode(), None)


def order(*argv: str, fix: str = "") -> None:
    if not (finished := ask(*argv)).ok:
        why = "no answer" if finished.cut_off else finished.complaint
        raise CrewError(f"`{shlex.join(argv)}` failed: {why}\n{fix}".strip())
