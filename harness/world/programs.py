"""A program under test, found so that it still runs from a world's own folder and PATH."""

import os
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from .commands import Commands, Result, Running, RunningOnTerminal
from .files import write_launcher


class Program:
    """It is started as `command`, and shown under its name."""

    def __init__(
        self, name: str, command: Sequence[str], commands: Commands, launcher: Path | None
    ) -> None:
        self.name = name
        #: The file on the PATH by which other programs start it, if they can.
        self.launcher = launcher
        self.command = list(command)
        #: Without whatever it is later started through.
        self.given = tuple(command)
        self._commands = commands

    @property
    def command(self) -> list[str]:
        return self._command

    @command.setter
    def command(self, words: list[str]) -> None:
        self._command = words
        if self.launcher:
            write_launcher(self.launcher, words)

    @property
    def history(self) -> list[Result]:
        return [result for result in self._commands.history if result.argv[0] == self.name]

    def start_through(self, *wrapper: str) -> None:
        """From now on it is started by this command, which is given its own as arguments."""
        self.command = [*wrapper, *self.command]

    def run(self, args: Sequence[str], *, check: bool = True) -> Result:
        result = self._start(args).wait()
        return result.succeeded() if check else result

    def run_at_once(self, commands: Sequence[Sequence[str]]) -> list[Result]:
        started = [self._start(args) for args in commands]
        return [running.wait() for running in started]

    def in_background(self, args: Sequence[str]) -> Running:
        running = self._start(args)
        self._commands.background.append(running)
        return running

    def on_terminal(
        self, args: Sequence[str], size: tuple[int, int] = (24, 80)
    ) -> RunningOnTerminal:
        result = Result([self.name, *args])
        return self._commands.start_on_terminal([*self.command, *args], result, size)

    def _start(self, args: Sequence[str]) -> Running:
        return self._commands.start([*self.command, *args], [self.name, *args])


def resolve(command: str, folder: Path) -> list[str]:
    """The words of a command, with the program and any file named relative to `folder` absolute."""
    words = [os.path.expanduser(word) for word in shlex.split(command)]
    program = words[0] if words else ""
    found = shutil.which(folder / program if os.sep in program else program)
    if not found:
        raise ValueError(f"there is no executable {program!r}")

    def anchored(word: str) -> str:
        is_path = (folder / word).is_file() or (os.sep in word and (folder / word).exists())
        return str(folder / word) if is_path else word

    return [os.path.abspath(found), *map(anchored, words[1:])]


def interpreters_of(command: Sequence[str]) -> list[str]:
    """What a `#!/usr/bin/env NAME` line will look for on the PATH."""
    with open(command[0], "rb") as program:
        words = program.readline(200).decode(errors="replace").split()
    if not (words and words[0].startswith("#!") and words[0].endswith("/env")):
        return []
    return [word for word in words[1:] if not word.startswith("-")][:1]
