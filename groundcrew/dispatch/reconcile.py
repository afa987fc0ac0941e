"""Makes the records agree with what is there, after crashes and after agents that just ended."""

import time

from groundcrew.config.model import Config
from groundcrew.dispatch import claims, repairs
from groundcrew.dispatch.repairs import Repair
from groundcrew.dispatch.workspaces import hand_in, roll_back, workspace_of
from groundcrew.foundation import boot, clock
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.run import health, ledger, reboot, store, writeback
from groundcrew.run.condition import Condition, condition
from groundcrew.run.record import AGENT_ENDED, Record
from groundcrew.run.snapshot import Snapshot, cause_of_death
from groundcrew.session import presence
from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import Session
from groundcrew.sources.backlog import Backlog

log = Log("dispatch")


def reconcile(config: Config, backlog: Backlog, snapshot: Snapshot) -> bool:
    """Says whether `snapshot` is now out of date."""
    needed = repairs.needed(snapshot)
    for slug in needed:
        lock = store.lock(slug)
        try:
            if lock.acquire(wait=False) and (record := store.load(slug)):
                settle(config, backlog, record, presence.sessions())
        except (OSError, CrewError) as error:
            about = snapshot.records[slug]
            message = f"{about.task_id}: could not reconcile: {describe(error)}"
            log.warn("reconcile_failed", message, **about.log_fields)
        finally:
            lock.release()
    _rule_out_reboots(snapshot)
    return _credit_survivors(snapshot) or bool(needed)


def settle(
    config: Config, backlog: Backlog, record: Record, sessions: dict[str, Session]
) -> Repair | None:
    """Repair one run, whose lock the caller holds and whose record was read under it."""
    memory = ledger.load(record.task_id)
    repair = repairs.needed_by(record, memory, sessions.get(record.slug))
    if repair == "finish" and (ending := memory.ending_of(record)):
        writeback.complete(record, ending, backlog.update)
    elif repair == "adopt":
        if (session := sessions.get(record.slug)) and session.alive:
            record.boot = boot.current()
        record.start_running("resumed" if _was_relaunched(record) else "adopted")
        store.save(record)
        log.info(
            "reconcile_adopted", f"{record.task_id}: its agent is at work", **record.log_fields
        )
        settle(config, backlog, record, sessions)  # it may have ended since
    elif repair == "clear":
        _clear(config, record, sessions.get(record.slug))
    elif repair == "note-death":
        hand_in(config, workspace_of(config, record), record.all_repos)
        _note_death(record)
    elif repair == "close":
        presence.close(sessions[record.slug])
        Log("session").info("session_closed", **record.log_fields)
    return repair


def settle_for_command(config: Config, record: Record) -> tuple[Condition, Session | None]:
    """`settle`, before a command that needs the run to exist."""
    sessions = presence.sessions()
    if settle(config, Backlog(config), record, sessions) == "clear":
        raise CrewError(
            f"{record.task_id} never started: its dispatch was interrupted, and is now cleared. "
            f"`crew start {record.task_id}` starts it."
        )
    session = sessions.get(record.slug)
    return condition(record, ledger.load(record.task_id), session), session


def _was_relaunched(record: Record) -> bool:
    """Tells a resume that was killed after its launch from a pause killed before its close."""
    stopped = record.latest("paused", "completed", AGENT_ENDED)
    started = SessionFolder(record.slug).started
    return bool(stopped and started.exists() and started.stat().st_mtime > clock.epoch(stopped.ts))


def _clear(config: Config, record: Record, session: Session | None) -> None:
    def log_removal(thing: str) -> None:
        message = f"{record.task_id}: interrupted dispatch: {thing.replace('_', ' ')} removed"
        log.info(f"reconcile_gc_{thing}", message, **record.log_fields)

    claims.strand(record)
    if session:
        presence.close(session)
        log_removal("session")
    if roll_back(config, record):
        log_removal("worktree")
    if SessionFolder(record.slug).remove():
        log_removal("sandbox")
    claims.withdraw(record)
    log_removal("run_record")


def _note_death(record: Record) -> None:
    how = cause_of_death(record)
    record.note(AGENT_ENDED, how)
    store.save(record)
    if reboot.has_ended(record):  # a tick resumes it, and it says nothing of its profile
        return
    Log("session").warn(
        "agent_dead",
        f"{record.task_id}: the agent is dead ({how}) and never ran `crew done`. "
        f"`crew resume {record.task_id}` reopens it.",
        **record.log_fields,
    )
    if failure := repairs.failed_launch(record):
        health.note_failure(record.agent_profile, failure)
    elif SessionFolder(record.slug).ended_by_itself():
        health.note_success(record.agent_profile, record.launched_at)


def _rule_out_reboots(snapshot: Snapshot) -> None:
    for record in snapshot.dead:
        if reboot.is_ruled_out(record, boot.current(), time.time()):
            reboot.rule_out(record)


def _credit_survivors(snapshot: Snapshot) -> bool:
    if not snapshot.failures:
        return False
    for record in repairs.survivors(snapshot):
        health.note_success(record.agent_profile, record.launched_at)
    return health.failures() != snapshot.failures
