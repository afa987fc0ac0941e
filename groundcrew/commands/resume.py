"""`crew resume`: reopens a paused or dead run, or follows up on a completed one."""

from typing import TYPE_CHECKING

from groundcrew.config.model import Config
from groundcrew.dispatch import provisioning, reclaim, reconcile, reopening
from groundcrew.dispatch.lookup import holding
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.run import health
from groundcrew.run.record import Record
from groundcrew.sandbox.runners import runner
from groundcrew.session import presence
from groundcrew.sources.backlog import Backlog

if TYPE_CHECKING:
    from groundcrew.commands.message import Receipt


def resume(config: Config, found: Record, *, fresh: bool, message: str | None) -> "Receipt | None":
    """Gives a receipt if the agent was alive, and only had to be told the message."""
    runner.require()
    with holding(found) as record:
        condition, session = reconcile.settle_for_command(config, record)
        task_id = record.task_id
        match condition:
            case "running" if message and not fresh:
                from groundcrew.commands.message import send_message

                return send_message(config, record, message)
            case "running" | "provisioning" | "unknown" | "ending":
                raise CrewError(
                    f"{task_id} is already running. `crew attach {task_id}` shows it, and "
                    "--message talks to it. For a new conversation, pause it first."
                )
            case "dead" | "paused" | "complete":
                pass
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
            record.feedback = message
            record.note("feedback", message)
        if not record.title:
            _fetch_text(backlog, record)
        presence.close(session)  # first, or a tick could adopt the last run's agent as this one's
        if record.claiming and (refusal := reclaim.claim(backlog, record, earlier)):
            raise CrewError(f"{task_id} was not resumed ({refusal.reason}): {refusal.detail or ''}")
        provisioning.start_agent(config, record, reopen=not fresh)
    health.forgive(record.agent_profile)
    return None


def _fetch_text(backlog: Backlog, record: Record) -> None:
    """Only our own records hold the task's text, and a new conversation needs it."""
    try:
        task = backlog.find(record.task_id)
    except CrewError as error:
        message = f"{record.task_id}: a new conversation gets only its id: {error}"
        Log("dispatch").warn("task_text_missing", message, **record.log_fields)
    else:
        record.title, record.description = task.title, task.description
