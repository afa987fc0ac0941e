"""What outlives a run's record: writebacks not yet sent, and the memory that the task has run.

Both are in one file for each task, so that a completion is remembered and queued in one atomic
write. Change a ledger only while holding its run's lock.
"""

import os
from pathlib import Path
from typing import Any, Literal

import msgspec

from groundcrew.foundation import clock, files, names, places
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.files import Stored
from groundcrew.run.ending import Ending
from groundcrew.run.record import Record


class Unsent(Stored):
    event: dict[str, Any]
    attempts: int = 0
    error: str | None = None

    def __post_init__(self) -> None:
        if not (isinstance(self.event.get("type"), str) and "runId" in self.event):
            raise ValueError("not an event")

    @property
    def is_completion(self) -> bool:
        return bool(self.event["type"] == "completed")

    @property
    def is_finish(self) -> bool:
        return bool(self.event["type"] == "finished")


class LastRun(Stored):
    run_id: str
    ending: Ending
    listing: str | None = None
    repeat: bool = False
    # When the source had heard all that it ever will: its acknowledgement, unless it is read-only.
    settled_at: str | None = None
    acknowledged: bool = False
    # When, after that, the source was first known not to list the task as ready.
    withdrawn_at: str | None = None
    # Its work is merged, and the event that says so has been put in the outbox.
    merged: bool = False


class StrandedClaim(Stored):
    """A claim that may have reached the source, though no agent ever started."""

    run_id: str
    since: str


class Ledger(Stored):
    version: Literal[1]
    task_id: str
    outbox: list[Unsent] = []
    last: LastRun | None = None
    stranded: StrandedClaim | None = None

    @property
    def owes_completion(self) -> bool:
        return any(unsent.is_completion or unsent.is_finish for unsent in self.outbox)

    def ending_of(self, record: Record) -> Ending | None:
        """How this very run ended, which the record does not say if crew died while ending it."""
        ours = self.last and self.last.run_id == record.run_id and not record.unclaimed
        return self.last.ending if self.last and ours else None


class Ledgers(msgspec.Struct, frozen=True):
    by_task: dict[str, Ledger]
    unreadable: set[str]  # file names

    def of(self, task_id: str) -> Ledger:
        return self.by_task.get(task_id) or Ledger(version=1, task_id=task_id)


def folder() -> Path:
    return places.state_home() / "ledger"


def file_name(task_id: str) -> str:
    return f"{names.file_stem(task_id)}.json"


def damage_report(task_id: str) -> str:
    return (
        f"{folder() / file_name(task_id)} is damaged, so crew cannot tell whether the task has "
        "run. Check, then delete that file."
    )


def load(task_id: str) -> Ledger:
    file = folder() / file_name(task_id)
    if ledger := _read(str(folder()), file.name):
        return ledger
    if os.path.lexists(file):
        raise CrewError(damage_report(task_id))
    return Ledger(version=1, task_id=task_id)


def load_all() -> Ledgers:
    ledgers, parent = Ledgers({}, set()), str(folder())
    for name in files.names_in(folder()):
        if ledger := _read(parent, name):
            ledgers.by_task[ledger.task_id] = ledger
        elif os.path.lexists(folder() / name):
            ledgers.unreadable.add(name)
    return ledgers


def save(ledger: Ledger) -> None:
    file = folder() / file_name(ledger.task_id)
    if ledger.outbox or ledger.last or ledger.stranded:
        files.write_json(file, ledger)
    else:
        file.unlink(missing_ok=True)


def last_run(ledger: Ledger, record: Record | None) -> LastRun | None:
    """The ledger's memory; or the record's, for a run that another implementation completed."""
    if record is None or record.outcome is None or ledger.ending_of(record):
        return ledger.last
    ending = Ending(outcome=record.outcome, reason=record.reason)
    return LastRun(run_id=record.run_id, ending=ending, settled_at=record.completed_at)


def is_repeat(ledger: Ledger, record: Record | None) -> bool:
    """Whether a new run would follow another, with the task listed as ready all the while."""
    last = last_run(ledger, record)
    return last is not None and last.withdrawn_at is None


def _read(parent: str, name: str) -> Ledger | None:
    """A copy under another name, such as a backup, must not stand in for the task's own."""
    ledger = files.read_json(f"{parent}/{name}", Ledger)
    if ledger is None or file_name(ledger.task_id) != name:
        return None
    withdrawn_at = ledger.last.withdrawn_at if ledger.last else None
    return ledger if withdrawn_at is None or clock.is_stamp(withdrawn_at) else None
