"""Stops an agent whose task was taken from this machine while it was asleep or cut off."""

import time

from groundcrew.config.model import Config
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot

# By the wall clock, so that a machine which wakes up asks at once.
ASK_EVERY_SECONDS = 15 * 60
ASK_AGAIN_SECONDS = 60


class Tenure:
    def __init__(self) -> None:
        self._due: dict[tuple[str, float], float] = {}  # by slug and launch

    def __call__(self, config: Config, now: Snapshot) -> None:
        launches = now.launch_times.items()
        self._due = {it: self._due.get(it, it[1] + ASK_EVERY_SECONDS) for it in launches}
        for launch, due in self._due.items():
            if time.time() >= due:
                self._due[launch] = time.time() + ASK_AGAIN_SECONDS
                if _settle(config, now.records[launch[0]]):
                    self._due[launch] = time.time() + ASK_EVERY_SECONDS


def _settle(config: Config, seen: Record) -> bool:
    """False if the run was too busy to be stopped."""
    from groundcrew.commands.pause import stop_agent
    from groundcrew.dispatch import tenure
    from groundcrew.session import presence
    from groundcrew.sources.backlog import Backlog

    backlog = Backlog(config)
    why = tenure.why_lost(backlog, seen)
    if why is None:
        return True
    lock = store.lock(seen.slug)
    try:
        if not (lock.acquire(wait=False) and store.load(seen.slug) == seen):
            return False
        stop_agent(config, seen, presence.sessions().get(seen.slug))
        tenure.give_up(backlog, seen, why)
        return True
    finally:
        lock.release()
