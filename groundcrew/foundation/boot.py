"""Which start of the machine this is.

A container that restarts keeps the kernel's boot id, so each start of a worker counts as one too.
"""

import sys
from contextlib import suppress
from functools import cache

from groundcrew.foundation import files, process, worker_lock


def current() -> str | None:
    """None if the kernel will not say, and there is no worker."""
    if life := worker_lock.life():
        return f"{_of_kernel()}/{life}"
    return _of_kernel() or None


def is_another(then: str, now: str) -> bool:
    """A worker's start is compared only with a worker's: one that comes or goes ends no agent."""
    return any(a != b for a, b in zip(then.split("/"), now.split("/"), strict=False))


@cache
def _of_kernel() -> str:
    """Its own id, which no change of the clock affects."""
    said = b""
    with suppress(OSError):
        if sys.platform == "darwin":
            said = process.run(["/usr/sbin/sysctl", "-n", "kern.bootsessionuuid"]).stdout
        else:
            said = files.read("/proc/sys/kernel/random/boot_id")
    return said.decode().strip()
