"""Keeping what a command prints, without ever making it or the scenario wait."""

import os
import select
import threading
from pathlib import Path
from typing import IO

# More than a pipe holds, so that one read takes all that is there.
CHUNK = 1 << 20


class Capture:
    """Copies a pipe to a file for as long as anything holds it, such as a background child.

    The command is not given the file itself, since `echo > /dev/stderr` would empty it.
    """

    def __init__(self, pipe: IO[bytes], path: Path) -> None:
        os.set_blocking(pipe.fileno(), False)
        self._pipe, self._path = pipe, path
        self._file = path.open("wb", buffering=0)
        self._lock = threading.Lock()
        threading.Thread(target=self._follow, daemon=True).start()

    def text(self) -> str:
        """All that has been printed up to now."""
        self._copy()
        return self._path.read_bytes().decode(errors="replace").replace("\r\n", "\n")

    def _follow(self) -> None:
        readable = select.poll()
        readable.register(self._pipe, select.POLLIN)
        while readable.poll() and self._copy():
            pass
        with self._lock:
            self._pipe.close()
            self._file.close()

    def _copy(self) -> bool:
        """False once nothing more can come."""
        with self._lock:
            chunk = b"" if self._pipe.closed else self._pipe.read(CHUNK)
            if chunk:
                self._file.write(chunk)
            return chunk != b""
