"""Removing worlds with whatever still runs in them, even if pytest itself is killed."""

import contextlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

from .processes import end_all_in

#: The script that opens a shell in a kept world. A world that has one is not swept away.
SHELL = "shell"


def discard(root: Path) -> None:
    end_all_in(root)
    remove(root)


def remove(root: Path) -> None:
    """Even a folder that has been made read-only."""
    shutil.rmtree(root, ignore_errors=True)
    if os.path.lexists(root):
        subprocess.run(["/bin/chmod", "-R", "u+rwX", root], stderr=subprocess.DEVNULL)
        shutil.rmtree(root, ignore_errors=True)


class Bin:
    """Removes finished worlds while the next ones run. On some disks, removing a world's few
    folders takes longer than all the rest of a small scenario."""

    #: Quick scenarios share one `rm`.
    EVERY_SECONDS = 0.2

    def __init__(self) -> None:
        self._waiting: list[Path] = []
        self._removing: subprocess.Popen[bytes] | None = None
        self._due = time.monotonic() + self.EVERY_SECONDS

    def add(self, root: Path) -> None:
        self._waiting.append(root)
        if time.monotonic() > self._due:
            self._empty()

    def close(self) -> None:
        """What `rm` could not remove is left for `sweep`."""
        self._empty()
        if self._removing:
            self._removing.wait()

    def _empty(self) -> None:
        if self._removing:
            self._removing.wait()
        if self._waiting:
            command = ["/bin/rm", "-rf", *map(str, self._waiting)]
            self._removing = subprocess.Popen(command, stderr=subprocess.DEVNULL)
        self._waiting, self._due = [], time.monotonic() + self.EVERY_SECONDS


def sweep(folder: Path) -> None:
    for root in folder.iterdir():
        if not (root / SHELL).exists():
            discard(root)
    if not any(folder.iterdir()):
        discard(folder)


@contextlib.contextmanager
def folder_for_worlds() -> Iterator[Path]:
    """It is swept on leaving. Should this process die first, a pipe closes and says so."""
    # Not in TMPDIR: the path of a unix socket must fit in about 100 bytes.
    folder = Path(tempfile.mkdtemp(prefix="cs-", dir="/tmp")).resolve()
    last_resort = f"read _; exec {shlex.join([sys.executable, '-m', __name__, str(folder)])}"
    with subprocess.Popen(
        ["/bin/sh", "-c", last_resort],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as watcher:
        try:
            yield folder
        finally:
            sweep(folder)
            watcher.kill()


def discard_script(root: Path) -> str:
    command = shlex.join([sys.executable, "-m", __name__, str(root.parent)])
    return f"#!/bin/sh\nrm -f {shlex.quote(str(root / SHELL))}\nexec {command}\n"


if __name__ == "__main__":
    sweep(Path(sys.argv[1]))
