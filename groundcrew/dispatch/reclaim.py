"""Claims a task again for a run that carries on from an earlier one. The caller holds its lock."""

from groundcrew.dispatch import claims
from groundcrew.dispatch.waits import Wait
from groundcrew.foundation.errors import CrewError
from groundcrew.run import ledger, store, writeback
from groundcrew.run.ending import Ending
from groundcrew.run.record import Record
from groundcrew.sources.backlog import Backlog


def follow_up(backlog: Backlog, earlier: Record) -> Record:
    memory = ledger.load(earlier.task_id)
    writeback.flush(memory, backlog.update)
    if memory.owes_completion:
        raise CrewError(
            f"{earlier.task_id}: its source must first hear how the last run ended. Try later."
        )
    return earlier.follow_up()


def claim(backlog: Backlog, record: Record, earlier: Record) -> Wait | None:
    """A crash or an outage leaves a paused run, which asks again, and which no tick acts on."""
    task_id = record.task_id
    store.save(record)
    try:
        refusal = claims.ask(backlog, record)
    except CrewError as error:
        again = ", with the same message" if record.feedback else ""
        raise CrewError(
            f"{task_id} is paused, since its claim failed: {error}\n"
            f"`crew resume {task_id}` tries again{again}."
        ) from None
    if refusal is None:
        record.claiming = False
        store.save(record)
    elif earlier is record:  # what stands in the way may be its own first try
        withdraw(backlog, record, "its source refused the claim")
    else:
        store.save(earlier)
    return refusal


def withdraw(backlog: Backlog, record: Record, why: str) -> None:
    """Ends a run that was never launched. If crew began it, the delivery before it stands."""
    if record.untold:
        record.note("withdrawn", why)
    ending = record.untold.delivery if record.untold else Ending(outcome="stopped")
    writeback.complete(record, ending, backlog.update)
