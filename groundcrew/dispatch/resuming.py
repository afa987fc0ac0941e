"""Launches the agent of a paused, dead or completed run again. The caller holds the run's lock."""

import time

from groundcrew.config.model import Config
from groundcrew.dispatch import checking, provisioning, reclaim, reopening, tenure
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.run import health
from groundcrew.run.record import Record
from groundcrew.session import presence
from groundcrew.session.presence import Session
from groundcrew.sources.backlog import Backlog


def relaunch(
    config: Config, record: Record, session: Session | None, *, fresh: bool, message: str | None
) -> None:
    task_id = record.task_id
    reopening.take_workspace(config, record)
    if record.is_complete and not message:
        raise CrewError(
            f"{task_id} is complete ({record.outcome}). "
            f"`crew resume {task_id} --message TEXT` reopens it with your feedback."
        )
    backlog, earlier = Backlog(config), record
    if record.is_complete or record.unclaimed:
        record = reclaim.follow_up(backlog, record)
    if message:
        record.take_feedback(message)
    launch(config, backlog, record, earlier, session, fresh=fresh)


def launch(
    config: Config,
    backlog: Backlog,
    record: Record,
    earlier: Record,
    session: Session | None,
    *,
    fresh: bool = False,
) -> None:
    """With the message that `record` holds. `earlier` is what is on disk, and may be the same."""
    reopening.require_agent(config, record.agent_profile, fresh=fresh, message=record.feedback)
    if not record.title:
        _fetch_text(backlog, record)
    if earlier.is_complete:
        checking.stop(config, earlier)
    presence.close(session)  # first, or a tick could adopt the last run's agent as this one's
    if not record.claiming:
        tenure.require(backlog, record, unattended=record.launch_owed)
    elif refusal := reclaim.claim(backlog, record, earlier):
        detail = refusal.detail or "its source gave no reason"
        raise CrewError(f"{record.task_id} was not resumed ({refusal.reason}): {detail}")
    is_unattended = record.launch_owed
    try:
        provisioning.start_agent(config, record, reopen=not fresh)
    except CrewError as error:
        if is_unattended:
            failure = health.Failure(record.task_id, time.time(), describe(error)[:200])
            health.note_failure(record.agent_profile, failure)
        raise


def _fetch_text(backlog: Backlog, record: Record) -> None:
    """Only our own records hold the task's text, and a new conversation needs it."""
    try:
        task = backlog.find(record.task_id)
    except CrewError as error:
        message = f"{record.task_id}: a new conversation gets only its id: {error}"
        Log("dispatch").warn("task_text_missing", message, **record.log_fields)
    else:
        record.title, record.description = task.title, task.description
