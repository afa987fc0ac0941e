"""The two ends of a command's streams, neither of which ever makes the scenario wait."""

import contextlib
import errno
import mmap
import os
import queue
import select
import tempfile
import threading
import weakref
from collections.abc import Callable
from typing import IO

# As much as a pipe can be made to hold, so that one look takes all that was there.
MOST_AT_ONCE = 1 << 20
CHUNK = 1 << 16
MOST_KEPT_MB = 16
MOST_KEPT = MOST_KEPT_MB << 20
# A stream that is longer than that goes to a file, to be read only if a step checks it.
MOST_SAVED_MB = 128


class Capture:
    """Keeps what comes through a pipe, for as long as anything holds it.

    The command is not given a file, since `echo > /dev/stderr` would empty it.
    """

    def __init__(self, pipe: IO[bytes], listener: Callable[[bytes], None] | None = None) -> None:
        os.set_blocking(pipe.fileno(), False)
        self._listener = listener
        self.pipe = pipe
        #: In bytes, with those that were not kept.
        self.size = 0
        self._kept = bytearray()
        self._saved: IO[bytes] | None = None
        self._text: str | None = ""
        self._lock = threading.Lock()
        self._followed = False

    @property
    def is_cut(self) -> bool:
        return self.size > MOST_KEPT

    def text(self) -> str:
        """What has been printed up to now, or the start of it if it `is_cut`."""
        self.read()
        with self._lock:
            if self._text is None:
                self._text = self._kept.decode(errors="replace")
            return self._text

    def whole(self) -> str | None:
        """None if it is too long even for that."""
        if not self.is_cut:
            return self.text()
        with self._lock:
            if not self._saved or self._saved.closed:
                return None
            with mmap.mmap(self._saved.fileno(), 0, access=mmap.ACCESS_READ) as saved:
                return str(saved, errors="replace")

    def read(self) -> bool:
        """Take what is there. False once nothing more can come."""
        with self._lock:
            until = self.size + MOST_AT_ONCE
            while chunk := self._next_chunk():
                self._keep(chunk)
                if self.size >= until:
                    break
            if chunk == b"" and not self._followed:
                self.pipe.close()
            return chunk != b""

    def _next_chunk(self) -> bytes | None:
        """None if there is nothing now, and empty at the end."""
        try:
            return b"" if self.pipe.closed else self.pipe.read(CHUNK)
        except OSError as error:
            if error.errno != errno.EIO:  # how a terminal ends
                raise
            return b""

    def _keep(self, chunk: bytes) -> None:
        self.size += len(chunk)
        if self.is_cut:
            self._save(chunk)
        if len(self._kept) < MOST_KEPT:
            self._kept += chunk[: MOST_KEPT - len(self._kept)]
            self._text = None
        if self._listener:
            self._listener(chunk)

    def _save(self, chunk: bytes) -> None:
        if self._saved and self._saved.closed:
            return
        if not self._saved:
            self._saved = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115
            weakref.finalize(self, self._saved.close)
            chunk = bytes(self._kept) + chunk
        with contextlib.suppress(OSError):
            if self.size <= MOST_SAVED_MB << 20 and self._saved.write(chunk) == len(chunk):
                return
        self._saved.close()  # a part would be of no use

    def follow(self) -> None:
        """Go on reading in a thread, so that no writer is blocked while other steps run."""
        if not (self._followed or self.pipe.closed):
            self._followed = True
            threading.Thread(target=self._read_to_the_end, daemon=True).start()

    def _read_to_the_end(self) -> None:
        readable = select.poll()
        readable.register(self.pipe, select.POLLIN)
        while readable.poll() and self.read():
            pass
        with self._lock:
            self.pipe.close()


class Feed:
    """Writes to a command's input as fast as it reads, which may be never."""

    def __init__(self, pipe: IO[bytes]) -> None:
        self._pipe = pipe
        self._waiting: queue.SimpleQueue[bytes | None] = queue.SimpleQueue()
        threading.Thread(target=self._write_all, daemon=True).start()

    def write(self, data: bytes) -> None:
        self._waiting.put(data)

    def close(self) -> None:
        """After all that was written before."""
        self._waiting.put(None)

    def _write_all(self) -> None:
        # A terminal's input never blocks, since it is the same file as its output.
        writable = select.poll()
        writable.register(self._pipe, select.POLLOUT)
        with contextlib.suppress(OSError), self._pipe:
            while (data := self._waiting.get()) is not None:
                rest = memoryview(data)
                while rest:
                    if writable.poll()[0][1] != select.POLLOUT:
                        return  # nothing can read it any more
                    rest = rest[self._pipe.write(rest) or 0 :]
