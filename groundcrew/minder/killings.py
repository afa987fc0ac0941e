"""Sees that the machine outlives an agent that was killed, so that no reboot brings it back."""

import time

from groundcrew.config.model import Config
from groundcrew.foundation import boot
from groundcrew.run import reboot
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot
from groundcrew.session.folder import SessionFolder


def in_doubt(now: Snapshot) -> list[Record]:
    """The runs whose agents were ended from outside: by a person, or by a shutdown under way."""
    return [
        record
        for slug, record in now.records.items()
        if record.boot is not None
        and now.condition_of(record) in ("dead", "unknown")
        and record.boot == boot.current()
        and not (SessionFolder(slug).has_live_agent() or SessionFolder(slug).ended_by_itself())
    ]


class Killings:
    def __init__(self) -> None:
        self._first_seen: dict[tuple[str, float], float] = {}

    def __call__(self, config: Config, now: Snapshot) -> None:
        launches = {(it.slug, it.launched_at): it for it in in_doubt(now)}
        self._first_seen = {key: self._first_seen.get(key, time.monotonic()) for key in launches}
        for key, since in self._first_seen.items():
            if time.monotonic() - since > reboot.SHUTDOWN_SECONDS:
                reboot.rule_out(launches[key])
