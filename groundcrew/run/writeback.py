"""Tells the source what happened. Each event is on disk before it is sent, and until it is heard.

Callers hold the run's lock.
"""

from collections.abc import Callable, Mapping
from typing import Protocol

import msgspec

from groundcrew.foundation import clock, names
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.run import ledger as ledgers
from groundcrew.run import store
from groundcrew.run.ending import Ending
from groundcrew.run.ledger import LastRun, Ledger, Unsent
from groundcrew.run.record import Artifact, Record

log = Log("run")


class Receipt(Protocol):
    @property
    def ready(self) -> bool | None:
        """False if the source says that it has stopped listing the task as ready."""


# Takes a task id and an event. Gives None if the source takes none such; raises if not heard.
Send = Callable[[str, Mapping[str, object]], Receipt | None]


def complete(record: Record, ending: Ending, send: Send) -> bool:
    """End the run, and say whether the source has heard.

    The ledger is written first and the record last, so whoever reads `complete` knows that the
    first attempt is over. After a crash in between, calling this again finishes the job.
    """
    ledger = ledgers.load(record.task_id)
    if begun := ledger.ending_of(record):
        ending = begun
    else:
        ledger.last = LastRun(
            run_id=record.run_id, ending=ending, listing=record.listing, repeat=record.repeat
        )
        ledger.stranded = None
        artifacts = msgspec.to_builtins(record.artifacts)
        ledger.outbox.append(_completion(record.run_id, ending, artifacts))
        ledgers.save(ledger)
    heard = flush(ledger, send)
    record.complete(ending)
    store.save(record)
    log.info("run_completed", **record.log_fields, outcome=ending.outcome, reason=ending.reason)
    return heard


def report_progress(record: Record, note: str, send: Send) -> bool:
    ledger = ledgers.load(record.task_id)
    ledger.outbox.append(Unsent(event={"type": "progress", "runId": record.run_id, "note": note}))
    ledgers.save(ledger)
    record.note("progress", note)
    store.save(record)
    log.info("progress_reported", **record.log_fields)
    return flush(ledger, send)


def queue_link(record: Record, link: Artifact) -> Ledger:
    """For a pull request that came after the completion. The caller flushes the ledger."""
    ledger, note = ledgers.load(record.task_id), f"Its pull request is {link.locator}"
    artifacts = msgspec.to_builtins([link])
    event = {"type": "progress", "runId": record.run_id, "note": note, "artifacts": artifacts}
    if all(unsent.event != event for unsent in ledger.outbox):
        ledger.outbox.append(Unsent(event=event))
        ledgers.save(ledger)
    return ledger


def report_finished(record: Record, send: Send) -> bool:
    """For a completed run whose work is merged. However often it is called, one event is queued."""
    ledger = ledgers.load(record.task_id)
    last = ledgers.last_run(ledger, record)
    if last is None or last.merged:
        return not ledger.outbox  # each tick retries what is left
    ledger.last = msgspec.structs.replace(last, merged=True)
    ledger.outbox.append(Unsent(event={"type": "finished", "runId": record.run_id}))
    ledgers.save(ledger)
    return flush(ledger, send)


def give_up_claim(ledger: Ledger, send: Send, *, still_wanted: bool = False) -> None:
    """Report a stranded claim as stopped. Nothing ran, so nothing is remembered.

    If `still_wanted`, the source is told that it may offer the task again.
    """
    if ledger.stranded:
        ending = Ending(outcome="stopped", message="crew was interrupted before an agent started.")
        unsent = _completion(ledger.stranded.run_id, ending, [])
        if still_wanted:
            unsent.event["neverStarted"] = True
        ledger.outbox.append(unsent)
        ledger.stranded = None
        ledgers.save(ledger)
        flush(ledger, send)


def flush(ledger: Ledger, send: Send) -> bool:
    """Send the outbox in order, and say whether it is now empty."""
    failing = False
    for unsent in list(ledger.outbox):
        # A note that the source will not take must not hold a completion back.
        is_urgent = unsent.is_completion or (
            unsent.is_finish and not any(other.is_completion for other in ledger.outbox)
        )
        if not failing or is_urgent:
            failing |= not _attempt(ledger, unsent, send)
            ledgers.save(ledger)
    return not ledger.outbox


def _attempt(ledger: Ledger, unsent: Unsent, send: Send) -> bool:
    task_id, run_id, kind = ledger.task_id, unsent.event["runId"], unsent.event["type"]
    about = log.about(taskId=task_id, runId=run_id, source=names.split_task_id(task_id)[0])
    try:
        receipt = send(task_id, unsent.event)
    except CrewError as error:
        unsent.attempts += 1
        unsent.error = str(error)
        about.warn(
            "writeback_failed",
            f'{task_id}: the source has not heard "{kind}", and each tick will try again: {error}',
        )
        return False
    ledger.outbox.remove(unsent)
    if receipt:
        about.info("writeback_sent", type=kind)
    if unsent.is_completion and ledger.last and ledger.last.run_id == run_id:
        ledger.last.settled_at = clock.now()
        ledger.last.acknowledged = receipt is not None
        if receipt and receipt.ready is False:
            ledger.last.withdrawn_at = ledger.last.settled_at
    if unsent.is_finish and ledger.last and receipt and receipt.ready is False:
        ledger.last.withdrawn_at = clock.now()
    return True


def _completion(run_id: str, ending: Ending, artifacts: object) -> Unsent:
    event = {"type": "completed", "runId": run_id, "outcome": ending.outcome}
    message = {"message": ending.message} if ending.message else {}
    return Unsent(event={**event, "artifacts": artifacts, **message})
