"""Searching with an author's regular expression, which might otherwise take years."""

import atexit
import marshal
import re
import signal
import subprocess
import sys
import threading

from .polling import Misuse

#: Of the processor, so a busy machine does not count. A long text gets more.
SECONDS = 5
CHARACTERS_A_SECOND = 2_000_000

# It says whether there is a match. The timer's signal, which it does not handle, ends it.
SCOUT = """
import marshal, re, signal, sys
while sys.stdin.buffer.peek():
    regex, flags, text, seconds = marshal.load(sys.stdin.buffer)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    print(int(bool(re.search(regex, text, flags))), flush=True)
    signal.setitimer(signal.ITIMER_VIRTUAL, 0)
"""


class Endless(Misuse):
    def __init__(self, regex: str, seconds: float) -> None:
        super().__init__(
            f"the search for {regex!r} to end within {seconds:g} s",
            "it went on; avoid a repeat within a repeat, such as (a+)+, and a leading .*",
        )


def search(regex: str, text: str, flags: int = re.MULTILINE) -> re.Match[str] | None:
    """By default, `^` and `$` are the ends of a line."""
    pattern = re.compile(regex, flags)
    seconds = SECONDS + len(text) // CHARACTERS_A_SECOND
    if threading.current_thread() is not threading.main_thread():  # it alone gets signals
        return pattern.search(text) if _scout.finds(regex, flags, text, seconds) else None

    def give_up(*_: object) -> None:
        raise Endless(regex, seconds)

    before = signal.signal(signal.SIGVTALRM, give_up)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        return pattern.search(text)
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, before)


class _Scout:
    """A process that tries a search first. In a thread, nothing could stop one, not even Ctrl-C."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._process: subprocess.Popen[bytes] | None = None
        atexit.register(self._end)

    def finds(self, regex: str, flags: int, text: str, seconds: float) -> bool:
        with self._lock:
            process = self._process = self._process or subprocess.Popen(
                [sys.executable, "-IS", "-Wignore", "-c", SCOUT],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                start_new_session=True,
            )
            assert process.stdin
            assert process.stdout
            process.stdin.write(marshal.dumps((str(regex), int(flags), str(text), seconds)))
            process.stdin.flush()
            if answer := process.stdout.readline():
                return bool(int(answer))
            self._end()
            raise Endless(regex, seconds)

    def _end(self) -> None:
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None


_scout = _Scout()
