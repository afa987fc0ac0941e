"""The JSON-lines log, shared by every crew process."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from groundcrew.foundation import clock
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.text import without_logins

Level = Literal["debug", "info", "warn", "error"]
Module = Literal["acquisition", "dispatch", "run", "workspace", "session", "sandbox", "shell"]
Line = dict[str, object]

ROTATE_AT_BYTES = 10_000_000
ROTATIONS_KEPT = 3

_file: str | None = None
_listeners: list[Callable[[Line], None]] = []


def write_to(file: Path | None) -> None:
    global _file
    _file = None if file is None else str(file)


def listen(listener: Callable[[Line], None]) -> None:
    """The listener gets every line; the file gets all but `debug`."""
    _listeners.append(listener)


class Log:
    """Fields are named as they are written (`taskId`), and those that are None are left out."""

    def __init__(self, module: Module, **fields: object) -> None:
        self._module = module
        self._fields = fields

    def about(self, **fields: object) -> "Log":
        return Log(self._module, **self._fields | fields)

    def debug(self, event: str, msg: str | None = None, /, **fields: object) -> None:
        self._emit("debug", event, msg, fields)

    def info(self, event: str, msg: str | None = None, /, **fields: object) -> None:
        self._emit("info", event, msg, fields)

    def warn(self, event: str, msg: str | None = None, /, **fields: object) -> None:
        self._emit("warn", event, msg, fields)

    def error(self, event: str, msg: str | None = None, /, **fields: object) -> None:
        self._emit("error", event, msg, fields)

    def _emit(self, level: Level, event: str, msg: str | None, fields: Line) -> None:
        self.emit_many(level, event, [{"msg": msg and without_logins(msg)} | fields])

    def emit_many(self, level: Level, event: str, rows: Iterable[Line]) -> None:
        """A line for each row of fields, all in one write."""
        head = {"ts": clock.now(), "level": level, "module": self._module, "event": event}
        filled = (head | self._fields | row for row in rows)
        lines = [{key: value for key, value in f.items() if value is not None} for f in filled]
        if _file and lines and level != "debug":
            # A full disk, or a file name that is not UTF-8, must not stop the work being logged.
            with suppress(OSError, UnicodeEncodeError):
                _append(_file, msgspec.json.Encoder().encode_lines(lines))
        for listener in _listeners:
            for line in lines:
                listener(line)


def _append(file: str, lines: bytes) -> None:
    if not os.path.exists(file):
        os.makedirs(os.path.dirname(file), mode=0o700, exist_ok=True)
    descriptor = os.open(file, os.O_WRONLY | os.O_APPEND | os.O_CREAT, 0o600)
    try:
        os.write(descriptor, lines)
        size = os.fstat(descriptor).st_size
    finally:
        os.close(descriptor)
    if size >= ROTATE_AT_BYTES:
        _rotate(file)


def _rotate(file: str) -> None:
    with Lock("log"):
        if os.path.getsize(file) < ROTATE_AT_BYTES:
            return  # another process got here first
        generations = [file, *(f"{file}.{number}" for number in range(1, ROTATIONS_KEPT + 1))]
        for number in reversed(range(ROTATIONS_KEPT)):
            with suppress(FileNotFoundError):
                os.replace(generations[number], generations[number + 1])
