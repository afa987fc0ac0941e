"""Launches the agent of a paused, dead or completed run again. The caller holds the run's lock."""

from groundcrew.config.model import Config
from groundcrew.dispatch import provisioning, reclaim, reopening
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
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
    reopening.require_agent(
        config, record.agent_profile, fresh=fresh, message=message or record.feedback
    )
    backlog, earlier = Backlog(config), record
    if record.is_complete or record.unclaimed:
        record = reclaim.follow_up(backlog, record)
    if message:
        record.take_feedback(message)
    if not record.title:
        _fetch_text(backlog, record)
    presence.close(session)  # first, or a tick could adopt the last run's agent as this one's
    if record.claiming and (refusal := reclaim.claim(backlog, record, earlier)):
        raise CrewError(f"{task_id} was not resumed ({refusal.reason}): {refusal.detail or ''}")
    provisioning.start_agent(config, record, reopen=not fresh)


def _fetch_text(backlog: Backlog, record: Record) -> None:
    """Only our own records hold the task's text, and a new conversation needs it."""
    try:
        task = backlog.find(record.task_id)
    except CrewError as error:
        message = f"{record.task_id}: a new conversation gets only its id: {error}"
        Log("dispatch").warn("task_text_missing", message, **record.log_fields)
    else:
        record.title, record.description = task.title, task.description
