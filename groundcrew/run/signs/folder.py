"""The folder in which an agent leaves signs: the latest of each name, dated by its file."""

import os
import time
from contextlib import suppress
from typing import TypeVar

from groundcrew.foundation import files, untrusted
from groundcrew.session.folder import SessionFolder

T = TypeVar("T")


class Signs:
    """Those of the latest launch. A confined agent may have put anything there."""

    def __init__(self, session: SessionFolder) -> None:
        self._folder = session.signs
        self.times: dict[str, float] = {}
        with suppress(OSError), os.scandir(self._folder) as entries:
            launched, now = session.started.stat().st_mtime, time.time()
            for entry in entries:
                with suppress(FileNotFoundError):  # a draft
                    if launched <= (left := entry.stat(follow_symlinks=False).st_mtime) <= now + 1:
                        self.times[entry.name] = left

    def read(self, name: str, shape: type[T]) -> T | None:
        if name not in self.times:
            return None
        return files.decode_json(untrusted.read(self._folder / name) or b"", shape)
