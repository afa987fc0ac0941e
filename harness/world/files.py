"""Reading and writing files that other processes are using at the same time."""

import json
import os
import shlex
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from .polling import Mismatch

Json = dict[str, Any]


def write_whole(path: Path, text: str | bytes, mode: int = 0o644) -> Path:
    """A reader sees the old file or the new one, never a part."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(text.encode() if isinstance(text, str) else text)
    draft.chmod(mode)
    os.replace(draft, path)
    return path


def write_launcher(path: Path, command: Iterable[str | Path]) -> Path:
    """An executable that runs this command, with its own arguments after it."""
    return write_whole(path, f'#!/bin/sh\nexec {shlex.join(map(str, command))} "$@"\n', 0o755)


def read_if_there(path: Path) -> bytes | None:
    try:
        return path.read_bytes() if path.is_file() else None  # a device or a pipe may never end
    except FileNotFoundError:
        return None


def whole_lines(path: Path) -> list[bytes]:
    """The lines of a file that is being appended to, without one that is still unfinished."""
    return (read_if_there(path) or b"").split(b"\n")[:-1]


def json_lines(path: Path) -> list[Json]:
    return [json.loads(line) for line in whole_lines(path)]


def merged(base: Json, changes: Json) -> Json:
    """JSON Merge Patch: mappings merge, `null` removes a key, anything else replaces."""
    if not isinstance(changes, dict):
        raise Mismatch("a mapping of keys to values", changes)
    result = dict(base)
    for key, value in changes.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            old = result.get(key)
            result[key] = merged(old if isinstance(old, dict) else {}, value)
        else:
            result[key] = value
    return result
