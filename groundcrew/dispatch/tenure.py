"""Whether a run's task is still this machine's, which may have been relieved of it meanwhile."""

from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.run import writeback
from groundcrew.run.ending import Ending
from groundcrew.run.record import Record
from groundcrew.sources.backlog import Backlog

log = Log("dispatch")


class NotConfirmed(CrewError):
    """The run was not resumed, and the log says why."""


def require(backlog: Backlog, record: Record, *, unattended: bool) -> None:
    """Before its agent is launched again. The caller holds the run's lock.

    A run that has lost its task ends as stopped, and keeps its workspace.
    """
    task_id = record.task_id
    try:
        why = why_lost(backlog, record)
    except CrewError as error:
        message = f"{task_id}: cannot tell whether it is still this machine's: {error}"
        log.warn("claim_unconfirmed", message, **record.log_fields)
        if unattended:
            raise NotConfirmed(f"{task_id} is not resumed until its source answers.") from None
        return
    if why:
        give_up(backlog, record, why)
        raise NotConfirmed(f"{task_id} was not resumed.")


def require_to_push(backlog: Backlog, record: Record) -> None:
    """Every machine has the same name for a task's branch.

    A push replaces nobody's commits, so it need not wait for a source that gives no answer.
    """
    try:
        why = why_lost(backlog, record)
    except CrewError:
        return
    if why:
        raise CrewError(f"{why}. Its work stays in {record.workspace_directory}")


def why_lost(backlog: Backlog, record: Record) -> str | None:
    """Raises if the source gives no answer. One that knows of no machines is not asked."""
    if not backlog.takes(record.task_id, "continuing"):
        return None
    answer = backlog.update(record.task_id, {"type": "continuing", "runId": record.run_id})
    is_lost = answer is not None and answer.result == "rejected"
    return (answer.reason or "its source gave no reason") if answer and is_lost else None


def give_up(backlog: Backlog, record: Record, why: str) -> None:
    message = f"{record.task_id} is stopped: {why}. Its work stays in {record.workspace_directory}."
    log.warn("claim_lost", message, **record.log_fields)
    ending = Ending(outcome="stopped", message=f"crew stopped this run, since {why}.")
    writeback.complete(record, ending, backlog.update)
