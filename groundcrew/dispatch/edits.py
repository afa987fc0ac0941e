"""Notices that files have been saved, by looking at them again and again."""

from collections.abc import Iterable
from pathlib import Path

_Version = tuple[int, int, int] | None


class Edits:
    """Since it was made."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._first = self._latest = {file: _version(file) for file in files}

    def has_any(self) -> bool:
        return any(_version(file) != first for file, first in self._first.items())

    def finished(self) -> set[Path]:
        """Those that are as at the last look, since many editors empty a file as they save it."""
        before, self._latest = self._latest, {file: _version(file) for file in self._first}
        return {
            file for file, it in self._latest.items() if self._first[file] != it == before[file]
        }


def _version(file: Path) -> _Version:
    try:
        status = file.stat()
    except OSError:
        return None
    return status.st_ino, status.st_mtime_ns, status.st_size
