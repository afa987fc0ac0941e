"""Room that crew keeps on a disk, so that it can end runs and free space once that is full."""

import fcntl
import os
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from groundcrew.foundation import places

SIZE = 2_000_000
# A file system may compress zeros away. This is longer than what it compresses at a time, and no
# multiple of a block, so it can be repeated.
_NOISE_BYTES = 200_001


def in_state() -> Path:
    return places.state_home() / "reserve"


def is_short_of_room(path: Path) -> bool:
    with suppress(OSError):
        disk = os.statvfs(path)
        return disk.f_bavail * disk.f_frsize < SIZE
    return False


def keep(file: Path) -> None:
    """Takes as much as there is, unless a command is drawing on it."""
    with suppress(OSError), _opened(file, os.O_CREAT) as descriptor:
        if os.fstat(descriptor).st_size < SIZE:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
            noise = os.urandom(_NOISE_BYTES)
            while (missing := SIZE - os.fstat(descriptor).st_size) > 0:
                os.write(descriptor, noise[:missing])


@contextmanager
def drawing_on(others: Iterable[Path] = ()) -> Iterator[None]:
    """Gives up the state folder's, and these, where the disk is full; and then takes them back."""
    drawn = []
    try:
        with ExitStack() as held:
            for file in filter(is_short_of_room, (in_state(), *others)):
                with suppress(OSError):
                    descriptor = held.enter_context(_opened(file))
                    fcntl.flock(descriptor, fcntl.LOCK_SH)
                    os.ftruncate(descriptor, 0)
                    drawn.append(file)
            yield
    finally:
        for file in dict.fromkeys((in_state(), *drawn)):
            keep(file)


@contextmanager
def _opened(file: Path, flags: int = 0) -> Iterator[int]:
    descriptor = os.open(
        file, os.O_RDWR | os.O_APPEND | os.O_NOFOLLOW | os.O_NONBLOCK | flags, 0o600
    )
    try:
        yield descriptor
    finally:
        os.close(descriptor)
