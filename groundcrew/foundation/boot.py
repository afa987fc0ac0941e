"""Which start of the machine this is."""

import sys
from contextlib import suppress
from functools import cache

from groundcrew.foundation import files, process


@cache
def current() -> str | None:
    """The kernel's own id, which no change of the clock affects. None if it will not say."""
    said = b""
    with suppress(OSError):
        if sys.platform == "darwin":
            said = process.run(["/usr/sbin/sysctl", "-n", "kern.bootsessionuuid"]).stdout
        else:
            said = files.read("/proc/sys/kernel/random/boot_id")
    return said.decode().strip() or None
