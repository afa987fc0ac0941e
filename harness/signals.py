"""A cancelled CI job or a closed terminal ends a run as Ctrl-C does: cleaned up and reported."""

import os
import signal
import threading
from functools import partial
from types import FrameType

import pytest

#: The signal that is ending the run, unless it is Ctrl-C's.
ENDED_BY = pytest.StashKey[signal.Signals]()
#: A shell reports a process that a signal ended as this, plus the signal's number.
KILLED = 128


def pytest_configure(config: pytest.Config) -> None:
    own_process = os.getpid()

    def interrupt(number: int, _frame: FrameType | None) -> None:
        if os.getpid() != own_process:  # a test has forked, and means to end its child
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)
        elif ENDED_BY not in config.stash:  # `timeout` sends two, and clearing up must go on
            config.stash[ENDED_BY] = signal.Signals(number)
            raise KeyboardInterrupt

    for number in (signal.SIGTERM, signal.SIGHUP):
        on_main_thread = threading.current_thread() is threading.main_thread()
        if on_main_thread and signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, interrupt)
            config.add_cleanup(partial(_restore, number))


def _restore(number: signal.Signals) -> None:
    signal.signal(number, signal.SIG_DFL)


def pytest_sessionfinish(session: pytest.Session) -> None:
    if number := session.config.stash.get(ENDED_BY, None):
        session.exitstatus = KILLED + number
