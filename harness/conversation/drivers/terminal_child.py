"""A child on a terminal of its own, which takes a line of any length."""

import contextlib
import re
import termios
import time

import pexpect

from ..child_process import POLL_SECONDS, Child, plain
from ..errors import Breakdown
from ..run_context import RunContext

LINES, COLUMNS = 50, 10_000  # wide, so that no program folds an answer or a file name
# This terminal has no cursor to move or to ask about, whatever the user's own can do.
DESCRIPTION = {"TERM": "dumb", "LINES": str(LINES), "COLUMNS": str(COLUMNS)}
CTRL_D = "\x04"
PIECE_CHARACTERS = 250  # at four bytes each, still under the 1,024 of a macOS terminal's line
RESEND_SECONDS = 0.5
TAKE_OVER_SECONDS = 1
_LOCAL_MODES = 3
_TO_FIRST_COLUMN = re.compile(r"\x1b\[[01]?G")


def on_screen(output: str) -> str:
    """The text that stays: a line that is drawn again, as a spinner's is, counts as it ends up."""
    lines = _TO_FIRST_COLUMN.sub("\r", output).split("\n")
    drawings = (map(plain, reversed(line.split("\r"))) for line in lines)
    return "\n".join(next(filter(None, latest_first), "") for latest_first in drawings)


class TerminalChild(Child):
    def __init__(self, context: RunContext, command: str) -> None:
        unset = DESCRIPTION.keys() - context.settings.environment.keys()
        try:
            self._spawn = pexpect.spawn(
                "/bin/sh",
                ["-c", command],
                cwd=str(context.folder),
                env=context.environment | {name: DESCRIPTION[name] for name in unset},
                dimensions=(LINES, COLUMNS),
                echo=False,
            )
        except (OSError, pexpect.ExceptionPexpect) as error:
            raise Breakdown(f"could not be started: {error}") from None
        self._terminal = self._spawn.child_fd
        self._next_end_of_input = 0.0
        super().__init__(context, self._spawn.pid or 0, self._terminal, self._terminal)

    def exit_code(self) -> int | None:
        if self._spawn.isalive():
            return None
        return -self._spawn.signalstatus if self._spawn.signalstatus else self._spawn.exitstatus

    def edits_its_own_line(self) -> bool:
        """Whether the program has taken the terminal over, as readline and `docker -t` do."""
        with contextlib.suppress(termios.error):
            return not termios.tcgetattr(self._terminal)[_LOCAL_MODES] & termios.ICANON
        return False

    def type(self, *lines: str) -> None:
        """Call it at a prompt."""
        if any(len(line) > PIECE_CHARACTERS for line in lines):
            # A program may take the terminal over just after its prompt, and get Ctrl-D as a key.
            deadline = time.monotonic() + TAKE_OVER_SECONDS
            while not self.edits_its_own_line() and time.monotonic() < deadline:
                time.sleep(POLL_SECONDS)
        if self.edits_its_own_line():
            self.send("".join(f"{line}\r" for line in lines))
            return
        # The terminal drops the rest of a long line. Ctrl-D hands over what it holds so far.
        for line in lines:
            starts = range(0, len(line), PIECE_CHARACTERS)
            self.send(CTRL_D.join(line[at : at + PIECE_CHARACTERS] for at in starts) + "\n")

    def end_input(self) -> None:
        """Repeated, since one that comes while a program changes the terminal's mode is lost."""
        if time.monotonic() >= self._next_end_of_input:
            self._next_end_of_input = time.monotonic() + RESEND_SECONDS
            self.send(CTRL_D)

    def _release(self) -> None:
        self._spawn.close(force=True)
