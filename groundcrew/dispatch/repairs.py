"""Decides what each run needs, after a crash or after its agent has ended. `reconcile` acts."""

import time
from collections import defaultdict
from typing import Literal

import msgspec

from groundcrew.foundation import clock
from groundcrew.run import health, store
from groundcrew.run.condition import condition
from groundcrew.run.ledger import Ledger
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot, cause_of_death
from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import Session

# Real agents stay open after `crew done`; this leaves them time for their last words.
CLOSE_AFTER_SECONDS = 60
Repair = Literal["finish", "adopt", "clear", "note-death", "close"]


def decide(
    record: Record, memory: Ledger, session: Session | None, *, started: bool, now: float
) -> Repair | None:
    """What a run needs if nobody holds its lock. `started`: its agent was launched."""
    alive = session is not None and session.alive
    match condition(record, memory, session):
        case "provisioning":
            # The session of the run that this one replaces is no sign of life.
            return "adopt" if started or (alive and not record.replaces) else "clear"
        case "running":
            return "adopt" if record.known_dead else None
        case "dead":
            return None if record.known_dead else "note-death"
        case "paused":
            return "adopt" if alive else None
        case "ending":
            return "finish"
        case "complete" if session and not (session.attached or session.keeper):
            overdue = now - clock.epoch(record.completed_at) >= CLOSE_AFTER_SECONDS
            return "close" if overdue else None
        case "complete" | "unknown":
            return None


def needed_by(record: Record, memory: Ledger, session: Session | None) -> Repair | None:
    started = not record.was_launched and SessionFolder(record.slug).has_started(record.run_id)
    return decide(record, memory, session, started=started, now=time.time())


def needed(snapshot: Snapshot) -> dict[str, Repair]:
    """By slug. Runs that someone is working on are left to them."""
    ledgers, sessions = snapshot.ledgers, snapshot.sessions
    return {
        slug: repair
        for slug, record in snapshot.records.items()
        if (repair := needed_by(record, ledgers.of(record.task_id), sessions.get(slug)))
        and not store.lock(slug).is_held()
    }


def failed_launch(dead: Record) -> health.Failure | None:
    """What counts against its profile, if its agent died at once."""
    folder = SessionFolder(dead.slug)
    ended = folder.exit() if folder.ended_by_itself() else None
    if ended and ended.after_seconds < health.AT_ONCE_SECONDS:
        return health.Failure(dead.task_id, dead.launched_at, cause_of_death(dead))
    return None


def survivors(snapshot: Snapshot) -> list[Record]:
    """The runs whose agents have been at work for long enough to speak for their profiles."""
    long_ago = time.time() - health.AT_ONCE_SECONDS
    return [snapshot.records[slug] for slug, at in snapshot.launch_times.items() if at < long_ago]


def once_made(snapshot: Snapshot) -> Snapshot:
    """What a tick would plan from, for those who only foretell it."""
    records, sessions = dict(snapshot.records), dict(snapshot.sessions)
    failures = defaultdict(list, snapshot.failures)
    for slug, repair in needed(snapshot).items():
        profile = records[slug].agent_profile
        if repair == "clear":
            del records[slug]
            sessions.pop(slug, None)
        elif repair == "note-death" and (failure := failed_launch(records[slug])):
            failures[profile] = [*failures[profile], failure]
    for record in survivors(snapshot) if failures else ():
        profile = record.agent_profile
        failures[profile] = health.after_success(failures[profile], record.launched_at)
    return msgspec.structs.replace(snapshot, records=records, sessions=sessions, failures=failures)
