"""Commands that a scenario starts, with pipes or a terminal for their output. All is recorded."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Protocol

from .host import Host
from .on_terminal import RunningOnTerminal
from .polling import Mismatch, Misuse
from .result import Result
from .running import Running

__all__ = ["Command", "Commands", "Result", "Running", "RunningOnTerminal"]

# A command is given this many times what a step may poll for, and never less than a minute.
PATIENCE = 6


class Command(Protocol):
    """A command of any kind, which may still be running."""

    def so_far(self) -> Result: ...


class Commands:
    """Every command that a scenario has started, of whatever program."""

    def __init__(self, host: Host) -> None:
        #: What was left running, oldest first.
        self.background: list[Running] = []
        #: What a scenario has put in the background, by the name that it goes by there.
        self.named: dict[str, Running] = {}
        #: How long a command may take, unless it is given a limit of its own.
        self.seconds = max(60, host.expect.seconds * PATIENCE)
        #: What is started from now on is started by this command, as its arguments.
        self.through: list[str] = []
        self._host = host
        self._started: list[Running] = []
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
            raise Misuse(wanted, f"only {known} so far" if known else "none has")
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
            cut=tuple(stream for result in results for stream in result.cut),
        )

    def look_at(self, result: Result) -> None:
        """Make it the latest, though it may have been counted before."""
        self._of_any_kind = [each for each in self._of_any_kind if each.so_far() != result]
        self.add(result)

    def called(self, name: str) -> Running:
        if name not in self.named:
            step = f'When I run "..." in the background as "{name}"'
            raise Misuse(f"an earlier step: {step}", list(self.named))
        return self.named[name]

    def kill_latest(self) -> None:
        for running in self._started[-1:]:
            running.kill()

    def turn_to(self, name: str) -> Running:
        """Make the background command of that name the latest."""
        self.return_to(running := self.called(name))
        return running

    def return_to(self, running: Running) -> None:
        self._of_any_kind = [each for each in self._of_any_kind if each is not running]
        self.add(running)

    def require_free(self, name: str) -> None:
        if name in self.named and not (result := self.named[name].so_far()).finished:
            raise Mismatch(f'a name of its own, since "{name}" is still running', str(result))

    def start(
        self,
        argv: list[str],
        shown: list[str],
        cwd: Path | None = None,
        *,
        takes_input: bool = False,
    ) -> Running:
        """It may be left running while other steps go on."""
        running = self.spawn(argv, Result(shown), cwd, takes_input=takes_input)
        running.follow()
        return running

    def spawn(
        self, argv: list[str], result: Result, cwd: Path | None = None, *, takes_input: bool = False
    ) -> Running:
        """Cheaper than `start`, but the caller has to `wait` for it or `follow` it at once."""
        running = Running(
            [*self.through, *argv],
            result,
            cwd=cwd or self._host.cwd,
            env=self._host.env,
            seconds=self.seconds,
            takes_input=takes_input,
        )
        self._remember(running)
        return running

    def start_on_terminal(
        self,
        argv: list[str],
        result: Result,
        size: tuple[int, int],
        *,
        cwd: Path | None = None,
        env: Mapping[str, str] | None = None,
        recorded: bool = True,
    ) -> RunningOnTerminal:
        """`size` is in lines and columns."""
        host = self._host
        running = RunningOnTerminal(
            [*self.through, *argv] if recorded else argv,
            result,
            cwd=cwd or host.cwd,
            env=env or host.env,
            seconds=self.seconds,
            size=size,
            expect=host.expect,
        )
        if recorded:
            self._remember(running)
        else:
            host.cleanup.callback(running.kill)
        return running

    def _remember(self, command: Running) -> None:
        self._started.append(command)
        self.add(command)
        self._host.cleanup.callback(command.kill)
