"""A container's kill ends its gits too, and nobody is there to delete the locks that they held."""

import sys
import time
from contextlib import suppress

import psutil

from groundcrew.config.model import Config
from groundcrew.foundation.log import Log
from groundcrew.git import layout

_LOCKS = ("*.lock", "refs/**/*.lock", "reftable/*.lock", "worktrees/**/*.lock")


def remove(config: Config) -> None:
    """Only in the worker's own clones, and only those that are older than any process."""
    began = _start_of_first_process()
    for repo, settings in config.settings.workspace.repositories.items():
        if settings.url and (common := layout.common_folder(config.base_directory / repo)):
            for lock in [found for pattern in _LOCKS for found in common.glob(pattern)]:
                with suppress(OSError):  # git names one that stays
                    if lock.lstat().st_mtime < began:
                        lock.unlink()
                        message = f"removed {lock}, which a killed git had left"
                        Log("workspace", repo=repo).info("stale_lock_removed", message)


def _start_of_first_process() -> float:
    """That of the container, or else of the machine. 0 if it is hidden."""
    try:
        started = psutil.Process(1).create_time()
    except psutil.Error:
        return 0
    if sys.platform == "linux":
        # psutil's time of the boot is cut to a whole second, and a container restarts in less.
        started += time.time() - time.clock_gettime(time.CLOCK_BOOTTIME) - psutil.boot_time()
    return started
