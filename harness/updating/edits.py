"""Changes to files, which are gathered from all scenarios and made when the run ends."""

import hashlib
import os
from pathlib import Path
from typing import TypedDict

from ..world.files import read_if_there, write_whole


class Edit(TypedDict):
    """Plain values, since it travels from a worker on pytest's report."""

    path: str
    #: Of the whole file as it was read.
    digest: str
    #: In bytes.
    start: int
    end: int
    #: Bytes, as Latin-1. None where they are right as they are.
    new: str | None
    #: Where the step is that asks for it.
    step: str


def digest_of(content: bytes | None) -> str:
    return "" if content is None else hashlib.sha256(content).hexdigest()


class Edits:
    def __init__(self) -> None:
        self._by_path: dict[str, dict[int, Edit]] = {}
        self._disputed: set[tuple[str, int]] = set()

    def add(self, edit: Edit) -> str | None:
        """Says what is wrong if another step wants something else there. Neither is then made."""
        first = self._by_path.setdefault(edit["path"], {}).setdefault(edit["start"], edit)
        if first["new"] == edit["new"]:
            return None
        self._disputed.add((edit["path"], edit["start"]))
        if first["step"] == edit["step"]:
            return f"the step at {edit['step']} saw one text and then another"
        return f"the steps at {first['step']} and {edit['step']} need different texts in it"

    def by_file(self) -> dict[Path, list[Edit]]:
        wanted = {
            Path(path): [
                edit
                for start, edit in sorted(edits.items())
                if edit["new"] is not None and (path, start) not in self._disputed
            ]
            for path, edits in sorted(self._by_path.items())
        }
        return {path: edits for path, edits in wanted.items() if edits}


def make(path: Path, edits: list[Edit]) -> str | None:
    """All of them or, with the reason, none."""
    try:
        content = read_if_there(path)
        if {edit["digest"] for edit in edits} != {digest_of(content)}:
            return "it changed during the run"
        if content is not None and not os.access(path, os.W_OK):
            return "it is read-only"
        new = bytearray(content or b"")
        for edit in reversed(edits):
            new[edit["start"] : edit["end"]] = (edit["new"] or "").encode("latin-1")
        write_whole(path, bytes(new), 0o644 if content is None else path.stat().st_mode & 0o7777)
    except OSError as error:
        return error.strerror
    return None
