"""The commands of a scenario, and which of them a step means."""

import contextlib
import time
from collections.abc import Callable

from ..settings import ArubaOptions
from ..world.polling import Expect, Mismatch
from ..world.world import World
from .process import Process


class Commands:
    def __init__(self, world: World, options: ArubaOptions) -> None:
        self.all: list[Process] = []
        #: What the scenario's @announce tags ask to have printed.
        self.announced: set[str] = set()
        self._world, self._options = world, options
        self._last_stopped: Process | None = None

    def run(self, line: str, exit_timeout: float | None = None) -> Process:
        """To its end or to the exit timeout, whatever its exit status."""
        process = self._spawn(line, exit_timeout)
        time.sleep(self._options.startup_wait_time)
        self.stop(process)
        return process

    def start(self, line: str) -> Process:
        process = self._spawn(line, None)
        process.follow()
        time.sleep(self._options.startup_wait_time)
        return process

    def _spawn(self, line: str, exit_timeout: float | None) -> Process:
        options = self._options
        seconds = options.exit_timeout if exit_timeout is None else exit_timeout
        self._announce("directory", f"$ cd {self._world.cwd}")
        self._announce("command", f"$ {line}")
        self.all.append(process := Process(self._world, line, options, seconds))
        # It gets the chance to clean up before the world kills whatever is left.
        self._world.cleanup.callback(self.stop, process, wait=False)
        return process

    def stop(self, process: Process, *, wait: bool = True) -> None:
        if process.stopped:
            return
        if wait:
            process.wait()
        process.terminate()
        self._last_stopped = self.named(process.line)
        for channel in sorted(self.announced & {"stdout", "stderr"}, reverse=True):
            self._announce(channel, f"{channel} of `{process.line}`:\n{process.text(channel)}")

    def stop_all(self) -> None:
        for process in self.all:
            self.stop(process)

    @property
    def last_started(self) -> Process:
        if not self.all:
            raise Mismatch("an earlier step that runs a command", "none has")
        return self.all[-1]

    def last_stopped(self) -> Process:
        """If none has been, the one that started last is stopped now."""
        process = self._last_stopped or self.last_started
        self.stop(process)
        return process

    def named(self, line: str, *, first: bool = False) -> Process:
        if not (found := [process for process in self.all if process.line == line]):
            raise Mismatch(f"an earlier step that runs `{line}`", [each.line for each in self.all])
        return found[0 if first else -1]

    def text(self, channel: str) -> str:
        """Of them all, once they have been stopped."""
        self.stop_all()
        if channel == "output":
            return self.text("stdout") + self.text("stderr")
        return "".join(process.text(channel) for process in self.all)

    def watch(self, channel: str, is_enough: Callable[[str], bool]) -> str:
        """What the latest has printed, once that is enough or the exit timeout has passed."""
        process = self.last_started
        patience = Expect(self._options.exit_timeout, lambda: bool(self._world.processes()))
        with contextlib.suppress(Mismatch):
            patience.eventually("", lambda: process.text(channel), is_enough)
        return process.text(channel)

    def _announce(self, topic: str, text: str) -> None:
        if topic in self.announced:
            print(text)
