"""Everything local that a decision depends on, read once."""

import msgspec

from groundcrew.run import health, ledger, store
from groundcrew.run.ledger import Ledgers
from groundcrew.run.record import Record
from groundcrew.session import presence
from groundcrew.session.presence import Session


class Situation(msgspec.Struct, frozen=True):
    records: dict[str, Record]  # by slug
    unrecognized: list[str]
    ledgers: Ledgers
    failures: dict[str, list[health.Failure]]
    sessions: dict[str, Session]  # by slug

    def record_of(self, task_id: str, slug: str) -> Record | None:
        record = self.records.get(slug)
        return record if record and record.task_id == task_id else None

    def is_alive(self, slug: str) -> bool:
        session = self.sessions.get(slug)
        return session is not None and session.alive

    @property
    def slots_taken(self) -> int:
        return sum(
            record.state == "provisioning" or (record.state == "running" and self.is_alive(slug))
            for slug, record in self.records.items()
        )


def survey() -> Situation:
    """Raises a TmuxError if tmux cannot be asked.

    The order matters. A session starts before its record says `running`, and a ledger is written
    before its record is deleted; read the other way round, a live agent could look dead and a
    finished task new.
    """
    runs = store.load_all()
    ledgers = ledger.load_all()
    return Situation(
        runs.records, runs.unrecognized, ledgers, health.failures(), presence.sessions()
    )
