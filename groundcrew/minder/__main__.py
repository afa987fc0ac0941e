"""The minder: one process for a state folder, which lives while agents run or notices wait."""

import os
import sys
import time
from contextlib import suppress
from pathlib import Path

from groundcrew.config import load
from groundcrew.config.model import Config
from groundcrew.foundation import log
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.locks import Lock
from groundcrew.minder import killings
from groundcrew.minder.rounds import Rounds
from groundcrew.notify import events, summons
from groundcrew.notify.notifier import Notifier
from groundcrew.run.snapshot import take_snapshot
from groundcrew.session import screens
from groundcrew.session.folder import SessionFolder

ROUND_SECONDS = 1.0

_NAP_SECONDS = 0.25


def main(file: Path, lock: Lock) -> None:
    """It is started with the lock held."""
    config = load.load(file)
    log.write_to(config.log_file)
    while True:
        try:
            config = _mind(config)
        finally:
            lock.release()
        # Whoever found the lock held as this one was leaving has left their work to it.
        if not (_is_needed(config) and lock.acquire(wait=False)):
            return


def _is_needed(config: Config) -> bool:
    if not config.file.exists():
        return False
    now = take_snapshot(ask_tmux=False)  # so a run whose agent may be alive is `unknown`
    running = (slug for slug, it in now.records.items() if now.condition_of(it) == "unknown")
    if any(SessionFolder(slug).has_live_agent() for slug in running) or killings.in_doubt(now):
        return True
    return bool(config.settings.notify) and events.may_have_news(now)


def _mind(config: Config) -> Config:
    """Returns the config as it is by the end."""
    rounds, notifier, next_round = Rounds(), Notifier(), 0.0
    while True:
        if time.monotonic() >= next_round:
            next_round = time.monotonic() + min(ROUND_SECONDS, screens.quiet_seconds(config) / 2)
            with suppress(CrewError):  # one that is being edited leaves the last good one in force
                config = load.load(config.file)
            if not (notifier.is_busy() or rounds.is_busy() or _is_needed(config)):
                return config
            rounds.make(config)
        notifier.deliver_waiting(config)
        time.sleep(_NAP_SECONDS)


def _lock_from(descriptor: int) -> Lock | None:
    """One that is started again may find that the last had given the lock up."""
    if os.fstat(descriptor).st_nlink:
        return Lock(summons.MINDER_LOCK, inherited=descriptor)
    lock = Lock(summons.MINDER_LOCK)
    return lock if lock.acquire(wait=False) else None


if __name__ == "__main__" and (held := _lock_from(int(sys.argv[2]))):
    main(Path(sys.argv[1]), held)
