"""Answers that all the worktrees of a clone share, kept briefly so that a watcher sees changes."""

import threading
import time
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

T = TypeVar("T")


class Recent(Generic[T]):
    """Threads that ask at the same moment wait for one answer."""

    def __init__(self, *, seconds: float) -> None:
        self._seconds = seconds
        self._locks: dict[Hashable, threading.Lock] = {}
        self._answers: dict[Hashable, tuple[float, T]] = {}

    def get(self, key: Hashable, find_out: Callable[[], T]) -> T:
        with self._locks.setdefault(key, threading.Lock()):
            known = self._answers.get(key)
            if known is None or time.monotonic() - known[0] > self._seconds:
                answer = find_out()
                known = self._answers[key] = time.monotonic(), answer
            return known[1]

    def clear(self) -> None:
        self._answers.clear()
