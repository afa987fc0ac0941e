"""Threads for waiting on several child processes at once.

`concurrent.futures` would do, but it imports `logging`, which every command would pay for, and
its workers keep a process alive after Ctrl-C.
"""

import threading
from collections.abc import Callable, Iterable
from typing import Generic, TypeVar

T = TypeVar("T")
R = TypeVar("R")

_SIGNAL_CHECK_SECONDS = 0.05


class Job(Generic[R]):
    """A call that starts at once, in a thread of its own."""

    def __init__(self, call: Callable[[], R]) -> None:
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._run, args=(call,), daemon=True)
        self._thread.start()

    def _run(self, call: Callable[[], R]) -> None:
        try:
            self._value = call()
        except BaseException as error:
            self._error = error

    def is_done(self, *, within: float = 0) -> bool:
        self._thread.join(within)
        return not self._thread.is_alive()

    def wait(self) -> None:
        # A signal that comes just before an endless join is not handled until the thread ends.
        while not self.is_done(within=_SIGNAL_CHECK_SECONDS):
            pass

    def result(self) -> R:
        """Waits, then returns or raises what the call did."""
        self.wait()
        if self._error is not None:
            raise self._error
        return self._value


def map_parallel(call: Callable[[T], R], items: Iterable[T], *, limit: int = 8) -> list[R]:
    """Results in the order of `items`. An error is raised once every thread has stopped."""
    work = list(enumerate(items))
    if len(work) < 2:
        return [call(item) for _, item in work]
    results: dict[int, R] = {}
    queue = iter(work)

    def drain() -> None:
        for index, item in queue:
            results[index] = call(item)

    jobs = [Job(drain) for _ in range(min(limit, len(work)))]
    for job in jobs:
        job.wait()
    for job in jobs:
        job.result()
    return [results[index] for index, _ in work]
