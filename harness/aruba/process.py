"""One command, as aruba starts and ends it. It counts as running until a step has stopped it."""

import errno
import os
import shutil
import signal
from typing import NamedTuple

from ..settings import ArubaOptions
from ..world.capture import MOST_KEPT_MB
from ..world.commands import Result, Running
from ..world.polling import Mismatch
from ..world.world import World
from .text import words_of

GRACE_SECONDS = 3


class _Stream(NamedTuple):
    text: str
    is_cut: bool


class Process:
    def __init__(self, world: World, line: str, options: ArubaOptions, exit_timeout: float) -> None:
        self.line, self.exit_timeout = line, exit_timeout
        self.stopped = self.timed_out = False
        self._stop_signal = options.stop_signal
        self._input_is_closed = False
        self._printed: dict[str, _Stream] = {}
        self._running = _start(world, line)

    def __str__(self) -> str:
        note = f"\nIt was ended after the exit timeout of {self.exit_timeout:g} s."
        return str(self._running.so_far()) + note * self.timed_out

    @property
    def exit_status(self) -> int:
        """Or the number of the signal that ended it."""
        return abs(self._running.process.returncode)

    def follow(self) -> None:
        """Read its output while other steps run."""
        self._running.follow()

    def text(self, channel: str) -> str:
        if channel == "output":
            return self.text("stdout") + self.text("stderr")
        stream = self._printed.get(channel) or self._read(channel)
        if stream.is_cut:
            raise Mismatch(f"at most {MOST_KEPT_MB} MB of {channel} to check", str(self))
        return stream.text

    def write(self, data: bytes) -> None:
        if self._input_is_closed and not self.stopped:
            raise Mismatch("a command whose input is still open", str(self))
        if self._running.input:
            self._running.input.write(data)

    def close_input(self) -> None:
        self._input_is_closed = True
        if self._running.input:
            self._running.input.close()

    def send(self, name: str) -> None:
        """To the command alone, and not to what it has started."""
        number = signal.Signals.__members__.get("SIG" + name.removeprefix("SIG"))
        if number is None:
            raise Mismatch('the name of a signal, such as "HUP"', name)
        if self._running.process.poll() is not None:
            raise Mismatch("a command that is still running", str(self))
        self._running.process.send_signal(number)

    def wait(self) -> None:
        self.timed_out = not self._running.ends_within(self.exit_timeout)

    def terminate(self) -> None:
        """What it has printed by then is all that any check will see."""
        process = self._running.process
        if process.poll() is None:
            self.send(self._stop_signal or "TERM")
            patience = max(self.exit_timeout, GRACE_SECONDS) if self._stop_signal else GRACE_SECONDS
            if not self._running.ends_within(patience):
                process.kill()
        self._running.wait()
        self._printed = {channel: self._read(channel) for channel in ("stdout", "stderr")}
        self.stopped = True

    def _read(self, channel: str) -> _Stream:
        capture = self._running.captures[channel]
        return _Stream(capture.text(), capture.is_cut)


def _start(world: World, line: str) -> Running:
    if not (words := words_of(line)):
        raise Mismatch("a command between the backticks", None)
    world.cwd.mkdir(parents=True, exist_ok=True)
    argv = [_program(world, words[0]), *words[1:]]
    try:
        return world.commands.spawn(argv, Result(words), takes_input=True)
    except OSError as error:
        if error.errno != errno.ENOEXEC:
            raise Mismatch(f"{argv[0]} to start", error.strerror) from None
    # Ruby takes a file with no #! line for a script, as shells do.
    return world.commands.spawn(["/bin/sh", *argv], Result(words), takes_input=True)


def _program(world: World, name: str) -> str:
    if "/" in name:
        found, place = shutil.which(os.path.normpath(world.cwd / name)), f"from {world.cwd}"
    else:
        folders = [str(world.cwd / folder) for folder in world.env["PATH"].split(os.pathsep)]
        found, place = shutil.which(name, path=os.pathsep.join(folders)), "on the PATH"
    if not found:
        raise Mismatch(f'an executable "{name}" {place}', None)
    return found
