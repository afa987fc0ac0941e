"""When a task that has run may run again. No run repeats by accident."""

from groundcrew.dispatch import waits
from groundcrew.dispatch.waits import Wait
from groundcrew.run.ledger import LastRun
from groundcrew.sources.protocol import Task


def why_held(task: Task, last: LastRun | None, polled_at: str) -> Wait | None:
    """Why a task that a poll begun at `polled_at` lists as ready must still wait, if it must."""
    if last is None:
        return None
    if last.withdrawn_at and polled_at > last.withdrawn_at:
        return None  # a person put it back
    if last.merged:
        return waits.was_merged(task.id)
    outcome = last.ending.outcome
    if outcome != "delivered" or not last.acknowledged:
        return waits.has_ended(task.id, outcome)
    if last.withdrawn_at or last.settled_at is None or polled_at <= last.settled_at:
        return waits.JUST_DELIVERED
    if last.repeat and last.listing == task.fingerprint:
        return waits.never_moved(task.id)
    return None


def is_withdrawn(last: LastRun, listed: Task | None, polled_at: str) -> bool:
    """Whether this poll is the first to show that the source has stopped offering the task.

    Only a poll begun after the source heard the outcome counts. While a task runs, its source
    hides it anyway, and one that offers every failed task again would otherwise loop.
    """
    heard = last.settled_at is not None and polled_at > last.settled_at
    return heard and not last.withdrawn_at and not (listed and listed.ready)
