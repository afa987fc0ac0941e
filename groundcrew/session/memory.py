"""How much memory processes hold that the system could not simply take back.

Pages of files are left out, and a page that several of them share counts once.
"""

import os
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

from groundcrew.foundation import files

# By the controller that /proc/self/cgroup names, which is none in version 2: its folder and file.
_LIMIT_FILES = {"": ("", "memory.max"), "memory": ("memory", "memory.limit_in_bytes")}


@cache
def of_machine() -> int:
    """In bytes; a container's, if that is less."""
    limits = cgroup_limits(os.fsdecode(files.read("/proc/self/cgroup")), Path("/sys/fs/cgroup"))
    physical = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    return min([physical, *limits])


def cgroup_limits(membership: str, mounted_at: Path) -> Iterator[int]:
    """Of its group and each above that. A container may see its own at the top, or the node's."""
    for line in membership.splitlines():
        _, controllers, group = line.split(":", 2)
        for controller in _LIMIT_FILES.keys() & controllers.split(","):
            folder, name = _LIMIT_FILES[controller]
            own = Path(group.lstrip("/"))
            for each in (own, *own.parents):
                if (limit := files.read(mounted_at / folder / each / name).strip()).isdigit():
                    yield int(limit)


def held_beyond(pids: Collection[int], ceiling: float) -> int | None:
    """What they hold, if it is more than `ceiling`.

    The exact figure walks page tables, so it is asked for only when the counters leave doubt. It is
    asked for twice, since a child that is just starting may still have all of its parent's memory.
    """
    held = []
    for measure in (at_most, exactly, exactly):
        held.append(sum(map(measure, pids)))
        if held[-1] <= ceiling:
            return None
    return min(held)


def at_most(pid: int) -> int:
    """Shared pages count in full. 0 for a process that has gone."""
    if sys.platform == "linux":
        return _sum_of(pid, "status", (b"RssAnon", b"RssShmem", b"VmSwap")) or 0
    import psutil

    with suppress(psutil.Error):
        return psutil.Process(pid).memory_info().rss
    return 0


def exactly(pid: int) -> int:
    """Its share of each page. A process that keeps its pages private is taken `at_most`."""
    if sys.platform == "linux":
        share = _sum_of(pid, "smaps_rollup", (b"Pss_Anon", b"Pss_Shmem", b"SwapPss"))
        return at_most(pid) if share is None else share
    import psutil

    with suppress(psutil.Error):
        return psutil.Process(pid).memory_full_info().uss
    return at_most(pid)


def _sum_of(pid: int, file: str, keys: tuple[bytes, ...]) -> int | None:
    with suppress(OSError, KeyError), open(f"/proc/{pid}/{file}", "rb") as lines:
        values = dict(line.partition(b":")[::2] for line in lines)
        return sum(int(values[key].split()[0]) for key in keys) * 1024
    return None
