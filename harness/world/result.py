"""One command and what came of it."""

from __future__ import annotations

import shlex
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from .escapes import visible
from .polling import Mismatch

MOST_SHOWN = 100_000
# How a shell exits when there is no such program.
NOT_FOUND = 127


def _joined(stdout: str, stderr: str) -> str:
    """The last word of one must not run into the first word of the other."""
    apart = stdout and stderr and not stdout.endswith("\n")
    return stdout + ("\n" if apart else "") + stderr


def _clipped(text: str, is_cut: bool) -> str:
    half = MOST_SHOWN // 2
    if is_cut:
        return f"{text[:half]}\n... and much more ...\n"
    if len(text) > MOST_SHOWN:
        return f"{text[:half]}\n... much left out ...\n{text[-half:]}"
    return text


@dataclass
class Result:
    """Times are seconds since the epoch."""

    argv: list[str]
    started: float = field(default_factory=time.time)
    finished: float | None = None
    exit_code: int | None = None
    stdout: str = ""
    stderr: str = ""
    #: If it printed on a screen, where nothing is recorded: the step that can look there.
    checked_by: str = ""
    #: As the scenario wrote it, if it is a line for a shell.
    line: str = ""
    #: "stdout" or "stderr", if that was too long and only its start was kept.
    cut: tuple[str, ...] = ()
    #: For each stream that is `cut`: what reads all of it, or None if that is lost.
    whole: dict[str, Callable[[], str | None]] = field(default_factory=dict, compare=False)
    #: If it has a terminal of its own: what that shows.
    screen: Callable[[], str] | None = field(default=None, compare=False)

    @property
    def command(self) -> str:
        return self.line or shlex.join(self.argv)

    @property
    def output(self) -> str:
        return _joined(self.stdout, self.stderr)

    def so_far(self) -> Result:
        return self

    def __str__(self) -> str:
        ending = "still running" if self.exit_code is None else f"exit {self.exit_code}"
        if self.screen:
            output = self.screen()
        else:
            streams = {"stdout": self.stdout, "stderr": self.stderr}
            clipped = [_clipped(text, name in self.cut) for name, text in streams.items()]
            output = _joined(*clipped)
        return visible(f"$ {self.command}  ({ending})\n{output}").rstrip()

    def succeeded(self) -> Result:
        if self.exit_code != 0:
            raise Mismatch("the command to succeed", str(self))
        return self
