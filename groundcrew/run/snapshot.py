"""Everything local that a decision depends on, read once."""

import time

import msgspec

from groundcrew.foundation import locks
from groundcrew.run import health, ledger, nudges, reboot, store
from groundcrew.run.activity import Activity
from groundcrew.run.condition import Condition, condition
from groundcrew.run.ledger import Ledgers
from groundcrew.run.record import AGENT_ENDED, Record
from groundcrew.run.signs.reading import activity_of
from groundcrew.session import presence
from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import Session


class Snapshot(msgspec.Struct, frozen=True):
    records: dict[str, Record]  # by slug
    unrecognized: list[str]
    ledgers: Ledgers
    failures: dict[str, list[health.Failure]]
    sessions: dict[str, Session]  # by slug
    # If not, `sessions` is empty and says nothing.
    tmux_answered: bool = True
    # By slug, of the live agents that have given a sign.
    activities: dict[str, Activity] = {}
    taken_at: float = msgspec.field(default_factory=time.time)

    def record_of(self, task_id: str, slug: str) -> Record | None:
        record = self.records.get(slug)
        return record if record and record.task_id == task_id else None

    def is_alive(self, slug: str) -> bool:
        session = self.sessions.get(slug)
        return session is not None and session.alive

    def condition_of(self, record: Record) -> Condition:
        session = self.sessions.get(record.slug)
        memory = self.ledgers.of(record.task_id)
        return condition(record, memory, session if self.tmux_answered else "unknown")

    def confirmed_condition_of(self, record: Record) -> Condition:
        """For those who hold no lock: a command may just have ended the session on purpose."""
        found = self.condition_of(record)
        if found == "dead" and not record.known_dead and store.is_changing(record):
            return "running"
        return found

    def activity_of(self, record: Record) -> Activity | None:
        found = self.activities.get(record.slug)
        return found if found and self.condition_of(record) == "running" else None

    def outlook_of(self, record: Record) -> nudges.Outlook | None:
        activity = self.activity_of(record)
        if activity and record.delivery and locks.is_held(SessionFolder(record.slug).check):
            return nudges.AT_WORK  # its check will end the run, or have news
        return nudges.outlook(record, activity, self.taken_at) if activity else None

    def trouble_of(self, record: Record) -> str | None:
        outlook = self.outlook_of(record)
        return outlook.trouble if outlook else None

    def sensing(self) -> "Snapshot":
        """The same, with what its live agents are doing by now."""
        read = {slug: activity_of(slug, self.sessions[slug]) for slug in self.launch_times}
        return msgspec.structs.replace(self, activities={k: v for k, v in read.items() if v})

    @property
    def may_be_quiet(self) -> dict[str, float]:
        """The `launch_times` of the agents whose screens have no known reason to stand still."""
        known = {
            slug
            for slug, it in self.activities.items()
            if it.explains_stillness or self.trouble_of(self.records[slug])
        }
        return {slug: began for slug, began in self.launch_times.items() if slug not in known}

    @property
    def launch_times(self) -> dict[str, float]:
        """Of the agents that are at work, by slug."""
        live = (self.records[slug] for slug in self.sessions if slug in self.records)
        return {it.slug: it.launched_at for it in live if self.condition_of(it) == "running"}

    @property
    def dead(self) -> list[Record]:
        unfinished = (record for record in self.records.values() if not record.is_complete)
        return [record for record in unfinished if self.condition_of(record) == "dead"]

    @property
    def ended_by_reboot(self) -> list[Record]:
        """With those that a worker paused as it stopped. They get slots again in this order."""
        marked = (record for record in self.records.values() if record.shut_down)
        paused = (record for record in marked if self.condition_of(record) == "paused")
        ended = [*filter(reboot.has_ended, self.dead), *paused]
        return sorted(ended, key=lambda it: it.launched_at)

    @property
    def slots_taken(self) -> int:
        return sum(self._holds_slot(r) for r in self.records.values() if not r.is_complete)

    def _holds_slot(self, record: Record) -> bool:
        match self.condition_of(record):
            case "provisioning" | "running":
                outlook = self.outlook_of(record)
                return outlook is None or outlook.holds_slot
            case "ending":  # a failed launch must be counted before the next takes its place
                return self.is_alive(record.slug) or not record.was_launched
            case "dead" | "unknown" | "paused" | "complete":
                return False


def take_snapshot(*, ask_tmux: bool = True) -> Snapshot:
    """Raises a TmuxError if tmux cannot be asked.

    The order matters. A session starts before its record says `running`, and a ledger is written
    before its record is deleted; read the other way round, a live agent could look dead and a
    finished task new.
    """
    runs = store.load_all()
    ledgers = ledger.load_all()
    sessions = presence.sessions() if ask_tmux else {}
    failures = health.failures()
    return Snapshot(
        runs.records, runs.unrecognized, ledgers, failures, sessions, ask_tmux
    ).sensing()


def cause_of_death(record: Record) -> str:
    if reboot.has_ended(record):
        return "the machine restarted"
    if ended := SessionFolder(record.slug).exit():
        return f"exit status {ended.status}"
    noted = record.latest(AGENT_ENDED) if record.known_dead else None
    return (noted and noted.detail) or "its session was killed"
