"""Runs the user's `notify` command on the notices that wait. The minder calls it."""

from functools import partial

import msgspec

from groundcrew.config.model import Config
from groundcrew.foundation import log, process
from groundcrew.foundation.parallel import Job
from groundcrew.notify import notices

NOTIFY_TIMEOUT_SECONDS = 30

_MOST_AT_ONCE = 8
_MOST_OUTPUT_BYTES = 1_000_000


class Notifier:
    def __init__(self) -> None:
        self._deliveries: list[Job[None]] = []

    def is_busy(self) -> bool:
        return not all(job.is_done() for job in self._deliveries)

    def deliver_waiting(self, config: Config) -> None:
        self._deliveries = [job for job in self._deliveries if not job.is_done()]
        if command := config.settings.notify:
            for name in notices.waiting()[: _MOST_AT_ONCE - len(self._deliveries)]:
                if notice := notices.take(name):
                    self._deliveries.append(Job(partial(_deliver, command, notice)))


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
