"""Commands that a scenario starts, with pipes or a terminal for their output. All is recorded."""

from __future__ import annotations

import contextlib
import io
import os
import shlex
import signal
import subprocess
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Protocol

from .capture import Capture
from .host import Host
from .polling import Mismatch

if TYPE_CHECKING:
    import pexpect

# A command is given this many times what a step may poll for, and never less than a minute.
PATIENCE = 6
QUIET_SECONDS = 0.1
# What the key sends. A prompt that reads raw keys does not take a line feed for it.
ENTER = "\r"


def time_limit(host: Host) -> float:
    return max(60, host.expect.seconds * PATIENCE)


@dataclass
class Result:
    """One command and what came of it. Times are seconds since the epoch."""

    argv: list[str]
    started: float = field(default_factory=time.time)
    finished: float | None = None
    exit_code: int | None = None
    stdout: str = ""
    stderr: str = ""
    #: If it printed on a screen, where nothing is recorded: the step that can look there.
    checked_by: str = ""

    @property
    def output(self) -> str:
        # The last word of one must not run into the first word of the other.
        apart = self.stdout and self.stderr and not self.stdout.endswith("\n")
        return self.stdout + ("\n" if apart else "") + self.stderr

    def so_far(self) -> Result:
        return self

    def __str__(self) -> str:
        ending = "still running" if self.exit_code is None else f"exit {self.exit_code}"
        return f"$ {shlex.join(self.argv)}  ({ending})\n{self.output}".rstrip()

    def succeeded(self) -> Result:
        if self.exit_code != 0:
            raise Mismatch("the command to succeed", str(self))
        return self


class Command(Protocol):
    """A command of any kind, which may still be running."""

    def so_far(self) -> Result: ...


class Running:
    """A command in its own process group. It has ended when it exits, whatever it left running."""

    def __init__(self, host: Host, argv: list[str], result: Result, cwd: Path, number: int) -> None:
        self._result = result
        self._limit = time_limit(host)
        self.process = subprocess.Popen(
            argv,
            bufsize=0,
            cwd=cwd,
            env={**host.env, "PWD": str(cwd)},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        assert self.process.stdout
        assert self.process.stderr
        folder = host.root / "output"
        folder.mkdir(exist_ok=True)
        self._stdout = Capture(self.process.stdout, folder / f"{number}.out")
        self._stderr = Capture(self.process.stderr, folder / f"{number}.err")

    def so_far(self) -> Result:
        result = self._result
        if result.finished is None:
            result.exit_code = self.process.poll()
            result.finished = None if result.exit_code is None else time.time()
            result.stdout, result.stderr = self._stdout.text(), self._stderr.text()
        return result

    def send(self, number: signal.Signals) -> None:
        """Signal the whole group, as a terminal does: the command may be a mere wrapper."""
        if self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)

    def wait(self) -> Result:
        # Popen.wait(timeout) naps between looks, which would slow every command down.
        timer = threading.Timer(self._limit, self.send, [signal.SIGKILL])
        deadline = time.monotonic() + self._limit
        timer.start()
        try:
            self.process.wait()
        finally:
            timer.cancel()
        if time.monotonic() >= deadline:
            raise Mismatch(f"the command to end within {self._limit:g} s", str(self.so_far()))
        return self.so_far()

    def kill(self) -> Result:
        self.send(signal.SIGKILL)
        self.process.wait()
        return self.so_far()


class RunningOnTerminal:
    """A command on a pseudo-terminal. `child` is the pexpect process, for anything else."""

    def __init__(self, host: Host, argv: list[str], result: Result, size: tuple[int, int]) -> None:
        import pexpect

        self._result = result
        self._expect = host.expect
        self._screen = io.StringIO()
        self.child: pexpect.spawn[str] = pexpect.spawn(
            argv[0],
            argv[1:],
            cwd=str(host.cwd),
            env={**host.env, "PWD": str(host.cwd)},
            dimensions=size,
            encoding="utf-8",
            codec_errors="replace",
            timeout=host.expect.seconds,
        )
        self.child.logfile_read = self._screen
        self.child.delaybeforesend = None

    def so_far(self) -> Result:
        import pexpect

        result = self._result
        if result.finished is None and not self.child.isalive():
            result.finished = time.time()
            killed_by = self.child.signalstatus
            result.exit_code = -killed_by if killed_by else self.child.exitstatus
            if not self.child.closed:  # its last words may be unread
                self.child.expect([pexpect.EOF, pexpect.TIMEOUT], timeout=1)
        result.stdout = self._screen.getvalue().replace("\r\n", "\n")
        return result

    def answer(self, prompt: str, reply: str) -> None:
        import pexpect

        if self.child.expect_exact([prompt, pexpect.EOF, pexpect.TIMEOUT]) != 0:
            raise Mismatch(f"the prompt {prompt!r}", str(self.so_far()))
        self.child.send(reply + ENTER)

    def wait(self, accept_defaults: bool = False) -> Result:
        """Read to the end, pressing Enter at every pause if asked to."""
        import pexpect

        def ended() -> Result:
            paused = self.child.expect([pexpect.EOF, pexpect.TIMEOUT], timeout=QUIET_SECONDS)
            if not paused:
                self.child.wait()
            elif accept_defaults:
                self.child.send(ENTER)
            return self.so_far()

        return self._expect.eventually("the command to end", ended, lambda seen: seen.finished)

    def kill(self) -> Result:
        if self.child.isalive():
            self.child.kill(signal.SIGKILL)
            self.child.wait()
        self.child.close()
        return self.so_far()


class Commands:
    """Every command that a scenario has started, of whatever program."""

    def __init__(self, host: Host) -> None:
        #: What was left running, oldest first.
        self.background: list[Running] = []
        self._host = host
        self._started: list[Running | RunningOnTerminal] = []
        self._of_any_kind: list[Command] = []
        #: The latest commands as one, if they ran at the same moment.
        self._together: Result | None = None

    @property
    def history(self) -> list[Result]:
        """Those that the harness itself started, in order."""
        return [command.so_far() for command in self._started]

    @property
    def last(self) -> Result:
        """What "it" and "the output" mean in a step: the latest command of any kind."""
        return self._together or self.latest(1)[0]

    def count(self) -> int:
        return len(self._of_any_kind)

    def latest(self, count: int) -> list[Result]:
        """Oldest first."""
        if (known := self.count()) < count:
            wanted = "an earlier step that runs a command" if count == 1 else f"{count} commands"
            raise Mismatch(wanted, f"only {known} so far" if known else "none has")
        return [command.so_far() for command in self._of_any_kind[-count:]]

    def add(self, command: Command) -> None:
        """Make a command that was started elsewhere the latest."""
        self._of_any_kind.append(command)
        self._together = None

    def look_at_all(self, results: Sequence[Result]) -> None:
        """None of them is the latest. "It" has the output of all, and fails if any did."""
        self._together = Result(
            [word for result in results for word in ["&", *result.argv]][1:],
            started=results[0].started,
            finished=time.time(),
            exit_code=next((result.exit_code for result in results if result.exit_code), 0),
            stdout="\n".join(result.stdout.rstrip("\n") for result in results),
            stderr="\n".join(result.stderr.rstrip("\n") for result in results),
        )

    def look_at(self, result: Result) -> None:
        """Make it the latest, though it may have been counted before."""
        self._of_any_kind = [each for each in self._of_any_kind if each.so_far() != result]
        self.add(result)

    def start(self, argv: list[str], shown: list[str], cwd: Path | None = None) -> Running:
        folder = cwd or self._host.cwd
        running = Running(self._host, argv, Result(shown), folder, len(self._started))
        self._remember(running)
        return running

    def start_on_terminal(
        self, argv: list[str], shown: list[str], size: tuple[int, int]
    ) -> RunningOnTerminal:
        running = RunningOnTerminal(self._host, argv, Result(shown), size)
        self._remember(running)
        return running

    def _remember(self, command: Running | RunningOnTerminal) -> None:
        self._started.append(command)
        self.add(command)
        self._host.cleanup.callback(command.kill)
