"""Searching with an author's regular expression, which might otherwise take years."""

import re
import signal
import threading

from .polling import Mismatch

#: Of the processor, so a busy machine does not count. A long text gets more.
SECONDS = 5
CHARACTERS_A_SECOND = 2_000_000


def search(regex: str, text: str) -> re.Match[str] | None:
    """`^` and `$` are the ends of a line."""
    pattern = re.compile(regex, re.MULTILINE)
    if threading.current_thread() is not threading.main_thread():  # it alone gets signals
        return pattern.search(text)
    seconds = SECONDS + len(text) // CHARACTERS_A_SECOND

    def give_up(*_: object) -> None:
        raise Mismatch(
            f"the search for {regex!r} to end within {seconds:g} s",
            "it went on; avoid a repeat within a repeat, such as (a+)+, and a leading .*",
        )

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        return pattern.search(text)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)
