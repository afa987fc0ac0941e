"""Wakes a waiting `crew start --watch` when a slot may have come free. Nobody need listen."""

import os
import select
from contextlib import suppress
from pathlib import Path

from groundcrew.foundation import places


def path() -> Path:
    return places.state_home() / "bell"  # the name is in the wrapper of every running agent


def send() -> None:
    with suppress(OSError):
        descriptor = os.open(path(), os.O_WRONLY | os.O_NONBLOCK)
        try:
            os.write(descriptor, b"\n")
        finally:
            os.close(descriptor)


class Listener:
    def __init__(self) -> None:
        from groundcrew.foundation import untrusted

        untrusted.delete(path())
        os.mkfifo(path(), 0o600)
        # Open for writing too, or it would read as ready for ever once a sender had left.
        self._descriptor = os.open(path(), os.O_RDWR | os.O_NONBLOCK)

    def is_woken_within(self, seconds: float) -> bool:
        ready, _, _ = select.select([self._descriptor], [], [], seconds)
        return bool(ready and os.read(self._descriptor, 1 << 16))
