"""Makes the records agree with what is there, after crashes and after agents that just ended."""

import time
from typing import Literal

from groundcrew import clock
from groundcrew.config.model import Config
from groundcrew.dispatch import claims
from groundcrew.dispatch.situation import Situation
from groundcrew.dispatch.workspaces import roll_back
from groundcrew.errors import CrewError, describe
from groundcrew.log import Log
from groundcrew.run import health, ledger, store, writeback
from groundcrew.run.ledger import Ledger
from groundcrew.run.record import AGENT_ENDED, Record
from groundcrew.session import presence
from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import Session
from groundcrew.sources.backlog import Backlog

# Real agents stay open after `crew done`; this leaves them time for their last words.
CLOSE_AFTER_SECONDS = 60

Repair = Literal["finish", "adopt", "clear", "mourn", "close"]

log = Log("dispatch")


def decide(
    record: Record, memory: Ledger, session: Session | None, *, started: bool, now: float
) -> Repair | None:
    """What a run needs if nobody holds its lock. `started`: its agent was launched."""
    alive = session is not None and session.alive
    if record.state == "complete":
        if session is None or session.attached:
            return None
        return "close" if now - clock.epoch(record.completed_at) >= CLOSE_AFTER_SECONDS else None
    if memory.ending_of(record):
        return "finish"
    if record.state == "provisioning":
        # The session of the run that this one replaces is no sign of life.
        return "adopt" if started or (alive and not record.replaces) else "clear"
    if record.state == "paused" or record.known_dead:
        return "adopt" if alive else None
    return None if alive else "mourn"


def plan(situation: Situation) -> dict[str, Repair]:
    """By slug. Runs that someone is working on are left to them."""
    return {
        slug: repair
        for slug, record in situation.records.items()
        if (repair := _need(record, situation.ledgers.of(record.task_id), situation.sessions))
        and not store.lock(slug).is_held()
    }


def reconcile(config: Config, backlog: Backlog, situation: Situation) -> bool:
    """Says whether `situation` is now out of date."""
    repairs = plan(situation)
    for slug in repairs:
        lock = store.lock(slug)
        try:
            if lock.acquire(wait=False) and (record := store.load(slug)):
                settle(config, backlog, record, presence.sessions())
        except (OSError, CrewError) as error:
            about = situation.records[slug]
            message = f"{about.task_id}: could not reconcile: {describe(error)}"
            log.warn("reconcile_failed", message, **about.log_fields)
        finally:
            lock.release()
    return _credit_survivors(situation) or bool(repairs)


def settle(
    config: Config, backlog: Backlog, record: Record, sessions: dict[str, Session]
) -> Repair | None:
    """Repair one run, whose lock the caller holds and whose record was read under it."""
    memory = ledger.load(record.task_id)
    repair = _need(record, memory, sessions)
    if repair == "finish" and (ending := memory.ending_of(record)):
        writeback.complete(record, ending, backlog.update)
    elif repair == "adopt":
        record.start_running("resumed" if _was_relaunched(record) else "adopted")
        store.save(record)
        log.info(
            "reconcile_adopted", f"{record.task_id}: its agent is at work", **record.log_fields
        )
        settle(config, backlog, record, sessions)  # it may have ended since
    elif repair == "clear":
        _clear(config, record, sessions.get(record.slug))
    elif repair == "mourn":
        _mourn(record)
    elif repair == "close":
        presence.close(sessions[record.slug])
        Log("session").info("session_closed", **record.log_fields)
    return repair


def settle_for_command(config: Config, record: Record) -> Session | None:
    """`settle`, before a command that needs the run to exist. Gives its session, if it has one."""
    sessions = presence.sessions()
    if settle(config, Backlog(config), record, sessions) == "clear":
        raise CrewError(
            f"{record.task_id} never started: its dispatch was interrupted, and is now cleared. "
            f"`crew start {record.task_id}` starts it."
        )
    return sessions.get(record.slug)


def _need(record: Record, memory: Ledger, sessions: dict[str, Session]) -> Repair | None:
    slug = record.slug
    started = record.state == "provisioning" and SessionFolder(slug).has_started(record.run_id)
    return decide(record, memory, sessions.get(slug), started=started, now=time.time())


def _was_relaunched(record: Record) -> bool:
    """Tells a resume that was killed after its launch from a pause killed before its close."""
    stopped, started = record.latest("paused", AGENT_ENDED), SessionFolder(record.slug).started
    return bool(stopped and started.exists() and started.stat().st_mtime > clock.epoch(stopped.ts))


def _clear(config: Config, record: Record, session: Session | None) -> None:
    def report(thing: str, removed: bool) -> None:
        fate = "removed" if removed else "absent"
        message = f"{record.task_id}: interrupted dispatch: {thing.replace('_', ' ')} {fate}"
        log.info(f"reconcile_gc_{thing}", message, **record.log_fields, result=fate)

    claims.strand(record)
    presence.close(session)
    report("session", session is not None)
    report("worktree", roll_back(config, record))
    report("sandbox", SessionFolder(record.slug).remove())
    claims.withdraw(record)
    report("run_record", True)


def _mourn(record: Record) -> None:
    SessionFolder(record.slug).hand_in()
    ended = SessionFolder(record.slug).exit()
    how = f"exit status {ended.status}" if ended else "its session was killed"
    record.note(AGENT_ENDED, how)
    store.save(record)
    Log("session").warn(
        "agent_dead",
        f"{record.task_id}: the agent is dead ({how}) and never ran `crew done`. "
        f"`crew resume {record.task_id}` reopens it.",
        **record.log_fields,
    )
    if ended and ended.after_seconds < health.AT_ONCE_SECONDS:
        failure = health.Failure(task_id=record.task_id, launched_at=record.launched_at, why=how)
        health.note_failure(record.agent_profile, failure)
    elif ended:
        health.note_success(record.agent_profile, record.launched_at)


def _credit_survivors(situation: Situation) -> bool:
    if not situation.failures:
        return False
    for slug, record in situation.records.items():
        at_work = record.state == "running" and situation.is_alive(slug)
        if at_work and time.time() - record.launched_at > health.AT_ONCE_SECONDS:
            health.note_success(record.agent_profile, record.launched_at)
    return health.failures() != situation.failures
