"""Talking to a child process without ever blocking on it."""

import codecs
import contextlib
import os
import re
import selectors
import signal
import subprocess
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

import psutil

from .errors import Breakdown, Interrupted
from .run_context import RunContext, end_processes

POLL_SECONDS = 0.05
OUTPUT_LIMIT = 64 * 1024 * 1024
TAIL_CHARACTERS = 2000

_ESCAPES = re.compile(r"\x1b(?:\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~])|\r")


def tail(text: str) -> str:
    """A cut is marked, which is also how half a secret is found there."""
    text = text.strip()
    return text if len(text) <= TAIL_CHARACTERS else "…" + text[-TAIL_CHARACTERS:]


def plain(text: str) -> str:
    """Terminal output without colours, cursor movements and carriage returns."""
    return _ESCAPES.sub("", text)


class Child(ABC):
    """Input is written while output is read, so neither side can stall on a full buffer."""

    def __init__(
        self, context: RunContext, pid: int, stdin: int, stdout: int, *others: int
    ) -> None:
        self._context = context
        self._pid = pid
        self._stdin, self._stdout = stdin, stdout
        self._unsent = bytearray()
        self._tail = ""
        self._stopped = False
        decoder = codecs.getincrementaldecoder("utf-8")
        self._readers = {descriptor: decoder("replace") for descriptor in (stdout, *others)}
        for descriptor in (stdin, *self._readers):
            os.set_blocking(descriptor, False)
        context.callback(self.stop)

    @abstractmethod
    def exit_code(self) -> int | None:
        """None while it runs; negative if a signal ended it."""

    @abstractmethod
    def end_input(self) -> None:
        """May be called again and again."""

    @abstractmethod
    def _release(self) -> None: ...

    def send(self, text: str) -> None:
        self._unsent += text.encode(errors="replace")

    def output(self, seconds: float, awaited: str) -> Iterator[str]:
        """What it prints until it exits, with an empty string for each quiet moment."""
        deadline, size = time.monotonic() + seconds, 0
        while True:
            exited = self.exit_code() is not None
            text, received = self._exchange(0 if exited else POLL_SECONDS)
            if exited and not received:
                return
            yield text
            size += received
            if self._context.interrupted.is_set():
                raise Interrupted
            if size > OUTPUT_LIMIT:
                raise self.breakdown(f"printed over {OUTPUT_LIMIT >> 20} MB before {awaited}")
            if time.monotonic() > deadline:
                raise self.breakdown(f"timed out after {seconds:g} s, waiting for {awaited}")

    @property
    def last_output(self) -> str:
        """The end of what it printed, on any stream."""
        return tail(plain(self._tail))

    def breakdown(self, message: str) -> Breakdown:
        return Breakdown(message, self.last_output)

    def exited_early(self, awaited: str) -> Breakdown:
        code = self.exit_code() or 0
        how = f"was killed by signal {-code}" if code < 0 else f"exited with {code}"
        return self.breakdown(f"{how} before {awaited}")

    def stop(self, grace_seconds: float = 0) -> None:
        """Give it that long to leave at the end of its input, then end it and its offspring."""
        if self._stopped:
            return
        self._stopped = True
        family = self._family()
        deadline = time.monotonic() + grace_seconds
        while self.exit_code() is None and time.monotonic() < deadline:
            if self._context.interrupted.is_set():
                break
            self.end_input()
            self._exchange(POLL_SECONDS)
        end_processes({*family, *self._family()})
        self.exit_code()
        if not psutil.pid_exists(self._pid):  # else the number has gone to a stranger since
            with contextlib.suppress(ProcessLookupError, PermissionError):
                os.killpg(self._pid, signal.SIGKILL)
        self._release()

    def _family(self) -> list[psutil.Process]:
        with contextlib.suppress(psutil.Error):
            if self.exit_code() is None:
                process = psutil.Process(self._pid)
                return [process, *process.children(recursive=True)]
        return []

    def _exchange(self, seconds: float) -> tuple[str, int]:
        """Returns new standard output, and how many bytes came on any stream."""
        self._write()
        with selectors.PollSelector() as selector:
            for descriptor in self._readers:
                selector.register(descriptor, selectors.EVENT_READ)
            ready = selector.select(min(seconds, 0.001) if self._unsent else seconds)
        text, received = "", 0
        for key, _ in ready:
            data = self._read(key.fd)
            decoded = self._readers[key.fd].decode(data or b"")
            if data is None:
                del self._readers[key.fd]
            received += len(data or b"")
            self._tail = (self._tail + decoded)[-4 * TAIL_CHARACTERS :]
            if key.fd == self._stdout:
                text = decoded
        return text, received

    def _write(self) -> None:
        if self._unsent:
            try:
                del self._unsent[: os.write(self._stdin, self._unsent[:65536])]
            except BlockingIOError:
                pass
            except OSError:  # it has stopped reading; its exit will say why
                self._unsent.clear()

    @staticmethod
    def _read(descriptor: int) -> bytes | None:
        """None at the end of the stream, which a terminal signals with an error."""
        try:
            return os.read(descriptor, 65536) or None
        except BlockingIOError:
            return b""
        except OSError:
            return None


class PipedChild(Child):
    """Runs the user's shell text with more arguments after it, each passed as it is."""

    def __init__(
        self,
        context: RunContext,
        command: str,
        arguments: Sequence[str],
        *,
        merge_errors: bool = False,
    ) -> None:
        try:
            self._process = process = subprocess.Popen(
                ["/bin/sh", "-c", f'{command.strip()} "$@"', "sh", *arguments],
                cwd=context.folder,
                env=context.environment,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if merge_errors else subprocess.PIPE,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            raise Breakdown(f"could not be started: {error}") from None
        self._pipes = [pipe for pipe in (process.stdin, process.stdout, process.stderr) if pipe]
        self._input_ends = False
        super().__init__(context, process.pid, *(pipe.fileno() for pipe in self._pipes))

    def exit_code(self) -> int | None:
        return self._process.poll()

    def end_input(self) -> None:
        self._input_ends = True

    def _write(self) -> None:
        super()._write()
        if self._input_ends and not self._unsent:
            self._pipes[0].close()

    def _release(self) -> None:
        for pipe in self._pipes:
            pipe.close()
