"""A command with pipes for its streams."""

import contextlib
import os
import select
import signal
import subprocess
import time
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from .capture import Capture, Feed
from .polling import Mismatch
from .result import Result

# Where the system cannot say that a process has ended, it is asked this often.
LOOK_EVERY_SECONDS = 0.002
LONGEST_POLL_SECONDS = 60
# A shell reports a death by a signal as this much more than the signal's number.
SIGNALLED = 128


class Running:
    """It has a process group of its own, and has ended when it exits, whatever it left running."""

    def __init__(
        self,
        argv: Sequence[str],
        result: Result,
        *,
        cwd: Path,
        env: Mapping[str, str],
        seconds: float,
        takes_input: bool = False,
    ) -> None:
        self._result = result
        self._seconds = seconds
        self._followed = False
        #: How often a scenario has waited for it to print each text.
        self.awaited: Counter[str] = Counter()
        self.captures = self._start(argv, cwd, {**env, "PWD": str(cwd)}, takes_input)

    def _start(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], takes_input: bool
    ) -> dict[str, Capture]:
        self.process = subprocess.Popen(
            argv,
            bufsize=0,
            cwd=cwd,
            env=env,
            stdin=subprocess.PIPE if takes_input else subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            start_new_session=True,
        )
        assert self.process.stdout
        assert self.process.stderr
        #: To `write` to and `close`, if it takes input.
        self.input = Feed(self.process.stdin) if self.process.stdin else None
        return {"stdout": Capture(self.process.stdout), "stderr": Capture(self.process.stderr)}

    def _printed(self) -> tuple[str, str]:
        return self.captures["stdout"].text(), self.captures["stderr"].text()

    def follow(self) -> None:
        """Read its output from now on, though nothing waits for it."""
        self._followed = True
        for capture in self.captures.values():
            capture.follow()

    def so_far(self) -> Result:
        result = self._result
        if result.finished is None:
            code = self.process.poll()
            result.stdout, result.stderr = self._printed()
            result.cut = tuple(name for name, each in self.captures.items() if each.is_cut)
            result.whole = {name: self.captures[name].whole for name in result.cut}
            if code is not None:
                result.exit_code = SIGNALLED - code if result.line and code < 0 else code
                result.finished = time.time()
        return result

    def send(self, number: signal.Signals) -> None:
        """Signal the whole group, as a terminal does: the command may be a mere wrapper."""
        if self.process.returncode is None:
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self.process.pid, number)

    def wait(self, seconds: float | None = None) -> Result:
        """If it has not ended within its time limit, or this one, kill it and fail."""
        seconds = self._seconds if seconds is None else seconds
        if not self.ends_within(seconds):
            raise Mismatch(f"the command to end within {seconds:g} s", str(self.kill()))
        return self._settle()

    def kill(self) -> Result:
        self.send(signal.SIGKILL)
        self.process.wait()
        return self._settle()

    def _settle(self) -> Result:
        result = self.so_far()
        if self.input:
            self.input.close()
        # A child that it left behind may still hold a pipe.
        for capture in self.captures.values():
            if capture.read():
                capture.follow()
        return result

    def ends_within(self, seconds: float) -> bool:
        """Reads its output meanwhile, which spares a quick command the cost of any thread."""
        if self.process.returncode is not None:
            return True
        deadline = time.monotonic() + seconds
        unread = () if self._followed else self.captures.values()
        captures = {capture.pipe.fileno(): capture for capture in unread}
        events = select.poll()
        with _notice_of_end(self.process.pid) as notice:
            for descriptor in [*captures, *notice]:
                events.register(descriptor, select.POLLIN)
            longest = LONGEST_POLL_SECONDS if notice else LOOK_EVERY_SECONDS
            while self.process.poll() is None:
                if (left := deadline - time.monotonic()) <= 0:
                    return False
                for descriptor, _ in events.poll(min(left, longest) * 1000):
                    if descriptor in captures and not captures[descriptor].read():
                        events.unregister(descriptor)
        return True


@contextlib.contextmanager
def _notice_of_end(pid: int) -> Iterator[list[int]]:
    """A descriptor that becomes readable when the process ends, if the system has such a thing."""
    try:
        descriptors = [os.pidfd_open(pid)]
    except (AttributeError, OSError):
        descriptors = []
    try:
        yield descriptors
    finally:
        for descriptor in descriptors:
            os.close(descriptor)
