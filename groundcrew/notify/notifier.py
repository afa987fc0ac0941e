"""The process that runs `notify`. There is one at most, and only while agents run or notices wait.

It is what lets a person hear of a dead or quiet agent when no `crew start --watch` is running.
"""

import sys
import time
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from groundcrew.config import load
from groundcrew.config.model import Config
from groundcrew.foundation import log, process
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.parallel import Job
from groundcrew.notify import events, notices
from groundcrew.run.snapshot import take_snapshot
from groundcrew.session import screens

NOTIFY_TIMEOUT_SECONDS = 30
LOOK_EVERY_SECONDS = 3

_MOST_AT_ONCE = 8
_MOST_OUTPUT_BYTES = 1_000_000
_NAP_SECONDS = 0.25


def main(file: Path) -> None:
    config, lock = load.load(file), Lock(events.NOTIFIER_LOCK)
    log.write_to(config.log_file)
    # Whoever found the lock held as this one was leaving has left their work to it.
    while _is_needed(config) and _acquire(lock):
        try:
            config = _keep_watch(config)
        finally:
            lock.release()


def _acquire(lock: Lock) -> bool:
    """Twice, since someone who only asks whether it is held has it for an instant."""
    if lock.acquire(wait=False):
        return True
    time.sleep(_NAP_SECONDS)
    return lock.acquire(wait=False)


def _is_needed(config: Config) -> bool:
    if not (config.settings.notify and config.file.exists()):
        return False
    return events.needs_notifier(take_snapshot(ask_tmux=False))


def _keep_watch(config: Config) -> Config:
    """Returns the config as it is by the end."""
    deliveries: list[Job[None]] = []
    next_look = 0.0
    while True:
        deliveries = [job for job in deliveries if not job.is_done()]
        if time.monotonic() >= next_look:
            next_look = time.monotonic() + min(
                LOOK_EVERY_SECONDS, screens.quiet_seconds(config) / 2
            )
            with suppress(CrewError):  # one that is being edited leaves the last good one in force
                config = load.load(config.file)
            if not (deliveries or _is_needed(config)):
                return config
            with events.never_failing():
                events.look(config, take_snapshot())
        if command := config.settings.notify:
            for name in notices.waiting()[: _MOST_AT_ONCE - len(deliveries)]:
                if notice := notices.take(name):
                    deliveries.append(Job(partial(_deliver, command, notice)))
        time.sleep(_NAP_SECONDS)


def _deliver(command: str, notice: notices.Notice) -> None:
    about = log.Log("dispatch", taskId=notice.task_id, runId=notice.run_id)
    finished = process.run(
        ["/bin/sh", "-c", command],
        stdin=msgspec.json.encode(notice) + b"\n",
        timeout=NOTIFY_TIMEOUT_SECONDS,
        max_output=_MOST_OUTPUT_BYTES,
    )
    if finished.ok:
        about.info("notified", type=notice.event)
    elif finished.cut_off:
        about.warn("notify_failed", f"the notify command passed its {finished.cut_off} limit")
    else:
        problem = f"exited with status {finished.exit_code}: {finished.complaint}"
        about.warn("notify_failed", f"the notify command {problem}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
