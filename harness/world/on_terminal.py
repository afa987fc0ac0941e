"""A command with a pseudo-terminal for its streams."""

import os
import subprocess
import termios
import time
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path

from .capture import Capture, Feed
from .escapes import plain
from .keys import ENTER
from .polling import Expect, Mismatch
from .result import Result
from .running import Running

QUIET_SECONDS = 0.1


class RunningOnTerminal(Running):
    """All that it prints counts as stdout, with the echo of what is typed."""

    input: Feed

    def __init__(
        self,
        argv: Sequence[str],
        result: Result,
        *,
        cwd: Path,
        env: Mapping[str, str],
        seconds: float,
        size: tuple[int, int],
        expect: Expect,
    ) -> None:
        self._size, self._expect = size, expect
        self._answered_at = 0
        super().__init__(argv, result, cwd=cwd, env=env, seconds=seconds)
        result.screen = self.screen
        self.follow()

    def _start(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], takes_input: bool
    ) -> dict[str, Capture]:
        from .screen import Screen  # most scenarios have no terminal

        ours, theirs = os.openpty()
        output = open(ours, "rb", buffering=0)  # noqa: SIM115 (its capture closes it)
        try:
            termios.tcsetwinsize(theirs, self._size)
            login = partial(os.login_tty, 0)
            self.process = subprocess.Popen(argv, cwd=cwd, env=env, stdin=theirs, preexec_fn=login)
        except BaseException:
            output.close()
            raise
        finally:
            os.close(theirs)
        self.input = Feed(open(os.dup(ours), "wb", buffering=0))  # noqa: SIM115
        lines, columns = self._size
        self.display = Screen(columns, lines, self.input.write)
        self._capture = Capture(output, self.display.write)
        return {"stdout": self._capture}

    def _printed(self) -> tuple[str, str]:
        return self._capture.text().replace("\r\n", "\n"), ""

    def screen(self) -> str:
        self._capture.read()
        return self.display.text()

    def type(self, text: str) -> None:
        if ENTER in text:
            self._answered_at = len(self._capture.text())
        self.input.write(text.encode())

    def answer(self, prompt: str, reply: str) -> None:
        """Wait for the prompt to be printed anew since Enter was last pressed."""

        def is_asking(seen: Result) -> bool:
            return prompt in plain(self._capture.text()[self._answered_at :])

        seen = self._expect.eventually(
            f"the prompt {prompt!r}", self.so_far, lambda seen: seen.finished or is_asking(seen)
        )
        if seen.finished:
            raise Mismatch(f"a program that waits at the prompt {prompt!r}", str(seen))
        self.type(reply + ENTER)

    def wait(self, seconds: float | None = None, *, accept_defaults: bool = False) -> Result:
        """If asked to, press Enter at every pause."""
        deadline = time.monotonic() + self._expect.seconds
        while accept_defaults and time.monotonic() < deadline:
            printed = self._capture.size
            if self.ends_within(QUIET_SECONDS):
                break
            if self._capture.size == printed:
                self.type(ENTER)
        return super().wait(QUIET_SECONDS if accept_defaults else seconds)
