"""What this crew has claimed. Each fact is an empty file.

An editor that saves an old copy takes crew's tags off a line, just as a person does who wants it
run again. So each claim leaves the line different for good, with an `id:` or a `run:`, and notes
here how it read before. A line that reads that way again is an old copy.

    KEY           it was claimed with no id on it
    KEY.VERSION   it was claimed with its id on it, reading like this
    KEY.open      its claim has not been completed
    KEY.away      it was not in the file when a run ended that had left no note here
    KEY.ticked    it has been seen ticked off, so it is forgotten once it leaves the file
    KEY.merged    crew ticked it off, perhaps behind an editor's back, so it is never forgotten
"""

from __future__ import annotations

import os
import re
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from .lines import Line

_FIT_FOR_A_FILE = re.compile("[a-z0-9-]{1,40}")


class History:
    def __init__(self, folder: str) -> None:
        self._folder = folder
        self._facts = set(os.listdir(folder)) if os.path.isdir(folder) else set()
        self._keys = {fact.partition(".")[0] for fact in self._facts}

    def knows(self, task_id: str) -> bool:
        return _key(task_id) in self._keys

    def is_open(self, task_id: str) -> bool:
        return f"{_key(task_id)}.open" in self._facts

    def was_away(self, task_id: str) -> bool:
        return f"{_key(task_id)}.away" in self._facts

    def was_merged(self, task_id: str) -> bool:
        return f"{_key(task_id)}.merged" in self._facts

    def has_run(self, line: Line) -> bool:
        return _version(line) in self._facts

    def note_version(self, line: Line) -> None:
        self._add(_version(line))

    def note_claim(self, task_id: str) -> None:
        self._add(f"{_key(task_id)}.open")
        for outdated in ("away", "ticked", "merged"):
            self._discard(f"{_key(task_id)}.{outdated}")

    def note_end(self, task_id: str) -> None:
        self._discard(f"{_key(task_id)}.open")

    def note_away(self, task_id: str) -> None:
        self._add(f"{_key(task_id)}.away")

    def note_merge(self, task_id: str) -> None:
        self._add(f"{_key(task_id)}.merged")
        self._discard(f"{_key(task_id)}.ticked")

    def note_ticks(self, task_ids: Iterable[str]) -> None:
        for key in self._keys.intersection(map(_key, task_ids)):
            if f"{key}.merged" not in self._facts:
                self._add(f"{key}.ticked")
                self._discard(f"{key}.away")

    def cleared_away(self, lines: Iterable[Line]) -> set[str]:
        """The keys of lines that a person has ticked off, and that are not among these."""
        keys = {fact.removesuffix(".ticked") for fact in self._facts if fact.endswith(".ticked")}
        return keys and keys.difference(_key(line.id) for line in lines)

    def forget(self, keys: set[str]) -> None:
        facts = [fact for fact in self._facts if fact.partition(".")[0] in keys]
        for fact in sorted(facts, key=lambda fact: fact.endswith(".ticked")):
            self._discard(fact)

    def _add(self, fact: str) -> None:
        if fact not in self._facts:
            os.makedirs(self._folder, exist_ok=True)
            open(os.path.join(self._folder, fact), "w").close()
            self._facts.add(fact)

    def _discard(self, fact: str) -> None:
        self._facts.discard(fact)
        try:  # noqa: SIM105 - contextlib would slow every tick
            os.unlink(os.path.join(self._folder, fact))
        except (FileNotFoundError, NotADirectoryError):
            pass


def _key(task_id: str) -> str:
    return task_id if _FIT_FOR_A_FILE.fullmatch(task_id) else f"_{_digest(task_id)}"


def _version(line: Line) -> str:
    return f"{_key(line.id)}.{_digest(line.content + line.run)}" if line.stamped else line.id


def _digest(text: str) -> str:
    return f"{crc32(text.encode(errors='replace')):08x}"
