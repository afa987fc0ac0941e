"""Runs an untrusted program for a person, without letting it type into their terminal.

A program can push keys into its controlling terminal, for the shell that comes after it. So it gets
a terminal of its own, or none.
"""

import os
import signal
import subprocess
import termios
import threading
import tty
from collections.abc import Mapping, Sequence
from contextlib import suppress

_PASSED_ON = (signal.SIGINT, signal.SIGQUIT, signal.SIGTERM, signal.SIGHUP)


class Foreground:
    def __init__(
        self, argv: Sequence[str], env: Mapping[str, str], pass_fds: Sequence[int]
    ) -> None:
        self._terminal = theirs = None
        if os.isatty(0) and os.isatty(1):
            self._terminal, theirs = os.openpty()
            termios.tcsetattr(theirs, termios.TCSANOW, termios.tcgetattr(0))
            self._copy_size()
        self._child = subprocess.Popen(
            argv,
            cwd="/",
            env=env,
            pass_fds=pass_fds,
            stdin=theirs,
            stdout=theirs,
            stderr=theirs if os.isatty(2) else None,
            start_new_session=theirs is None,
            preexec_fn=None if theirs is None else _take_terminal,
        )
        self.pid = self._child.pid
        if theirs is not None:
            os.close(theirs)

    def wait(self) -> int:
        """Its exit status, as a shell gives it."""
        for number in _PASSED_ON:
            signal.signal(number, self._pass_on)
        if self._terminal is not None:
            self._relay(self._terminal)
        status = self._child.wait()
        return status if status >= 0 else 128 - status

    def _relay(self, terminal: int) -> None:
        modes = termios.tcgetattr(0)
        signal.signal(signal.SIGWINCH, lambda *_: self._copy_size())
        tty.setraw(0, termios.TCSANOW)
        try:
            threading.Thread(target=_copy, args=(0, terminal), daemon=True).start()
            _copy(terminal, 1)
        finally:
            with suppress(termios.error):
                # Unread input goes, since it may be the terminal's answer to the program's query.
                termios.tcsetattr(0, termios.TCSAFLUSH, modes)

    def _copy_size(self) -> None:
        if self._terminal is not None:
            termios.tcsetwinsize(self._terminal, termios.tcgetwinsize(0))

    def _pass_on(self, number: int, _frame: object) -> None:
        # An interactive shell ignores all but a hang-up.
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number if self._terminal is None else signal.SIGHUP)


def _take_terminal() -> None:
    stderr = os.dup(2)
    os.login_tty(os.dup(0))
    os.dup2(stderr, 2)


def _copy(source: int, target: int) -> None:
    with suppress(OSError):
        while chunk := os.read(source, 1 << 16):
            while chunk:
                chunk = chunk[os.write(target, chunk) :]
