"""The end of a CLI's transcript, which has a JSON object on each line."""

import os
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

from groundcrew.foundation import files, untrusted

T = TypeVar("T")

_TAIL_BYTES = 1 << 19


def part_of(path: str, folder: str, *, end: bool) -> bytes:
    """Its start or its end; nothing unless it is a plain file inside that folder."""
    root = os.path.realpath(folder)
    with suppress(OSError, ValueError):
        relative = os.path.relpath(os.path.realpath(path), root)
        if untrusted.is_below(relative):
            with untrusted.open_below(Path(root), relative) as file:
                if not end:
                    return file.readline(_TAIL_BYTES)
                file.seek(max(os.fstat(file.fileno()).st_size - _TAIL_BYTES, 0))
                return file.read(_TAIL_BYTES)
    return b""


def last_line(tail: bytes, shape: type[T], *marks: bytes) -> T | None:
    """The last whole line with one of the marks. Give each a quote, which a text would escape."""
    whole = tail.rfind(b"\n") + 1
    found = max(tail.rfind(mark, 0, whole) for mark in marks)
    if found < 0:
        return None
    line = tail[tail.rfind(b"\n", 0, found) + 1 : tail.find(b"\n", found)]
    return files.decode_json(line, shape)
