"""Asking a source for a task, and taking a provisioning record back when no agent starts."""

from groundcrew.dispatch import waits
from groundcrew.dispatch.waits import Wait
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.run import health, ledger, store, writeback
from groundcrew.run.record import Record
from groundcrew.sources.backlog import Backlog

log = Log("dispatch")


def claim(backlog: Backlog, record: Record) -> Wait | None:
    """None if the task is ours. The caller holds the run's lock, and has saved the record."""
    try:
        return ask(backlog, record)
    except CrewError as error:
        strand(record)  # it may have arrived all the same
        log.warn(
            "claim_failed", f"{record.task_id}: the claim failed: {error}", **record.log_fields
        )
        health.note_source_failure(record.source, record.task_id, str(error))
        return waits.claim_failed(str(error))


def ask(backlog: Backlog, record: Record) -> Wait | None:
    """Like `claim`, but raises if the source gives no answer."""
    answer = backlog.update(record.task_id, {"type": "claimed", "runId": record.run_id})
    health.forgive(health.culprit("source", record.source))
    memory = ledger.load(record.task_id)
    if answer and answer.result == "rejected":
        # What stands in the way may be an earlier claim of our own.
        writeback.give_up_claim(memory, backlog.update)
        return Wait("claim-rejected", answer.reason)
    if memory.stranded:
        memory.stranded = None
        ledger.save(memory)
    log.info("task_claimed", **record.log_fields)
    return None


def strand(record: Record) -> None:
    """Remember this run's claim, so that a later tick runs the task or reports it stopped."""
    memory = ledger.load(record.task_id)
    claimed = record.latest("claimed") or record.events[0]
    memory.stranded = ledger.StrandedClaim(run_id=record.run_id, since=claimed.ts)
    ledger.save(memory)


def withdraw(record: Record) -> None:
    if record.replaces:
        store.save(record.replaces)
    else:
        store.delete(record.slug)
