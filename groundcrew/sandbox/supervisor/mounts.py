"""Lets any crew process on the host add grants to a task's running sandbox."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from groundcrew.foundation import files
from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.policy import Grant, lay_out
from groundcrew.sandbox.runners import runner

_START_SECONDS = 5


def publish(folder: SandboxFolder, mounts: int) -> None:
    address = f"/proc/{os.getpid()}/fd/{mounts} {os.fstat(mounts).st_ino}"
    files.write_atomically(folder.address, address.encode(), durable=False)
    folder.settings.unlink()


@contextmanager
def of(folder: SandboxFolder) -> Iterator[int | None]:
    """A descriptor of the sandbox's mount namespace; None if it is not running."""
    # Its settings go only once it has published its address.
    deadline = time.monotonic() + _START_SECONDS
    while runner.HAS_NAMESPACES and folder.settings.exists() and time.monotonic() < deadline:
        time.sleep(0.01)
    try:
        path, inode = folder.address.read_text().split()
        # After a crash, some other process may have the supervisor's number.
        mounts = os.open(path, os.O_RDONLY) if os.readlink(path) == f"mnt:[{inode}]" else None
    except OSError:
        mounts = None
    try:
        yield mounts
    finally:
        if mounts is not None:
            os.close(mounts)


def held_by_supervisor(folder: SandboxFolder) -> dict[str, str]:
    """A path to each thing that a running supervisor has open, by its name, such as `net:[7]`."""
    held = {}
    with suppress(OSError, ValueError):
        path, inode = folder.address.read_text().split()
        for entry in os.scandir(os.path.dirname(path)):
            with suppress(FileNotFoundError):
                held[os.readlink(entry)] = entry.path
        if f"mnt:[{inode}]" in held:
            return held
    return {}


def grant(mounts: int, grants: list[Grant]) -> None:
    from groundcrew.sandbox.runners import namespaces

    try:
        namespaces.mount_in(mounts, lay_out(grants, follow_links=False))
    except OSError as error:
        raise CrewError(
            f"cannot add to the running sandbox ({error}). That takes Linux 5.12 or later, and no "
            "symbolic link in the way. Pause the task, add the repo, and resume it."
        ) from None
