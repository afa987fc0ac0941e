"""Finding and ending the processes of one world, however they have detached themselves."""

import contextlib
import functools
import os
import sys
import time
from collections.abc import Collection
from pathlib import Path

import psutil

# Whatever a world starts inherits at least one of these, pointing into the world's own folder.
INHERITED = ("HOME", "PATH", "TMPDIR")
ROUNDS = 200


def table() -> set[str]:
    """The pids that there are now, and some other words. Every scenario asks, and psutil takes
    three times as long."""
    return set(os.listdir("/proc") if sys.platform == "linux" else map(str, psutil.pids()))


def strangers() -> set[str]:
    """Pids from before now, which so belong to no world that starts now. Quick scenarios share."""
    return _table_in(int(time.monotonic() * 10))


@functools.lru_cache(maxsize=1)
def _table_in(_tenth_of_a_second: int) -> set[str]:
    return table()


def living_in(root: Path, ignore: Collection[str] = ()) -> list[psutil.Process]:
    mark = f"{root}{os.sep}"
    found = []
    for pid in filter(str.isdecimal, table().difference(ignore, [str(os.getpid())])):
        with contextlib.suppress(psutil.Error, OSError):
            process = psutil.Process(int(pid))
            if any(mark in text for text in _signs_of(process)):
                found.append(process)
    return found


def _signs_of(process: psutil.Process) -> list[str]:
    try:
        environment = process.environ()
    except psutil.AccessDenied:  # ssh-agent hides its environment even from its owner
        return process.cmdline() if process.uids().real == os.getuid() else []
    return [environment.get(name, "") for name in INHERITED]


def with_variable(name: str, value: str) -> list[psutil.Process]:
    """A daemon leaves its parent and its process group, but keeps its environment."""
    every = psutil.process_iter(["environ"])
    return [process for process in every if (process.info["environ"] or {}).get(name) == value]


def end_all_in(root: Path, ignore: Collection[str] = ()) -> None:
    """Kill them, and go round again for any that were being forked meanwhile."""
    for _ in range(ROUNDS):
        processes = living_in(root, ignore)
        if not processes:
            return
        for process in processes:
            with contextlib.suppress(psutil.Error):
                process.kill()
        time.sleep(0.002)
    raise RuntimeError(f"processes of {root} survive SIGKILL: {living_in(root, ignore)}")
