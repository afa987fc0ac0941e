"""Named `flock` locks. The kernel frees one when its holder dies, so none can get stuck."""

import fcntl
import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Self

from groundcrew.foundation import places


class Lock:
    """Excludes other processes and other threads alike. Not re-entrant.

    `with Lock(name):` waits for it. Any thread may release what another acquired.
    """

    def __init__(self, name: str, *, inherited: int | None = None, lasting: bool = False) -> None:
        """A `lasting` one keeps its file, which is quicker where many take it in turn."""
        self._path = places.state_home() / "locks" / name
        self._descriptor = inherited
        self._is_lasting = lasting

    def acquire(self, *, wait: bool = True) -> bool:
        self._path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        while True:
            descriptor = os.open(self._path, os.O_RDWR | os.O_CREAT, 0o600)
            try:
                fcntl.flock(descriptor, fcntl.LOCK_EX | (0 if wait else fcntl.LOCK_NB))
            except BlockingIOError:
                os.close(descriptor)
                return False
            # A holder unlinks the file as it leaves; a lock on that old file excludes nobody.
            if os.fstat(descriptor).st_nlink:
                self._descriptor = descriptor
                return True
            os.close(descriptor)

    def release(self) -> None:
        if self._descriptor is not None:
            if not self._is_lasting:
                self._path.unlink(missing_ok=True)
            os.close(self._descriptor)
            self._descriptor = None

    @contextmanager
    def handing_over(self) -> Iterator[int]:
        """Gives the descriptor of a held lock to a child, whose lock it is from then on."""
        descriptor, self._descriptor = self._descriptor, None
        assert descriptor is not None
        try:
            yield descriptor
        finally:
            os.close(descriptor)

    def is_held(self) -> bool:
        """Whether anyone holds it now. Writes nothing."""
        return is_held(self._path)

    def sign(self, holder: str) -> None:
        """Tell those who find it taken who has it."""
        with suppress(OSError):
            self._path.write_text(holder)

    def holder(self) -> str:
        with suppress(OSError):
            return self._path.read_text()
        return ""

    def touch(self) -> None:
        """Show that its holder is still at work."""
        with suppress(OSError):
            os.utime(self._path)

    def seconds_untouched(self) -> float | None:
        with suppress(OSError):
            return time.time() - self._path.stat().st_mtime
        return None

    def __enter__(self) -> Self:
        self.acquire()
        return self

    def __exit__(self, *exception: object) -> None:
        self.release()


def is_held(path: Path) -> bool:
    """Whether anyone has a lock on that file or folder."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
    except (FileNotFoundError, NotADirectoryError):
        return False
    try:
        fcntl.flock(descriptor, fcntl.LOCK_SH | fcntl.LOCK_NB)
    except BlockingIOError:
        return True
    finally:
        os.close(descriptor)
    return False
