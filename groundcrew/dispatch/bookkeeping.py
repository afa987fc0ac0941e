"""Brings the ledgers up to date with a poll: retries, stranded claims, and tasks withdrawn."""

import time
from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from groundcrew.dispatch import repeats
from groundcrew.foundation import clock, names, wake_up
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.run import ledger, store, writeback
from groundcrew.run.ledger import Ledger
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.source import Listing

# A source that is down must not cost a tick one time-out for every waiting writeback.
FAILED_RETRIES_A_TICK = 3
# Far longer than any poll, so that no listing from before the task ran is still in use.
FORGET_AFTER_SECONDS = 24 * 3600


def update_ledgers(backlog: Backlog, snapshot: Snapshot, listings: Sequence[Listing]) -> bool:
    """Says whether `snapshot` is now out of date. Sources that were not polled are left alone."""
    polled = {listing.source: listing for listing in listings}
    failed_retries: Counter[str] = Counter()
    changed = False
    known = {record.task_id for record in snapshot.records.values()} | {*snapshot.ledgers.by_task}
    for memory in sorted(map(snapshot.ledgers.of, known), key=_fewest_attempts):
        task_id = memory.task_id
        listing, slug = polled.get(names.split_task_id(task_id)[0]), names.slug_of(task_id)
        if listing is None:
            continue
        retry = bool(memory.outbox) and failed_retries[listing.source] < FAILED_RETRIES_A_TICK
        if not retry and _revised(memory, snapshot.record_of(task_id, slug), listing) is memory:
            continue
        lock = store.lock(slug)
        try:
            if lock.acquire(wait=False):
                changed = True
                if not _update(backlog, task_id, listing, retry):
                    failed_retries[listing.source] += 1
        except (OSError, CrewError) as error:
            Log("run").warn("ledger_failed", f"{task_id}: {describe(error)}", taskId=task_id)
        finally:
            lock.release()
    return changed


def retry_writebacks(backlog: Backlog, memory: Ledger) -> None:
    if memory.outbox:
        with store.lock(names.slug_of(memory.task_id)):
            writeback.flush(ledger.load(memory.task_id), backlog.update)


def _fewest_attempts(memory: Ledger) -> int:
    """So that a writeback which can never succeed does not starve the others."""
    return min((unsent.attempts for unsent in memory.outbox), default=0)


def _update(backlog: Backlog, task_id: str, listing: Listing, retry: bool) -> bool:
    """False if a retry failed."""
    memory, record = ledger.load(task_id), store.load(names.slug_of(task_id))
    revised = _revised(memory, record if record and record.task_id == task_id else None, listing)
    if memory.stranded and not revised.stranded:
        writeback.give_up_claim(memory, backlog.update, still_wanted=True)
        wake_up.send()  # the next poll may list it
        return True
    if revised is not memory:
        ledger.save(revised)
    return writeback.flush(revised, backlog.update) if retry else True


def _revised(memory: Ledger, record: Record | None, listing: Listing) -> Ledger:
    """What the ledger should say in the light of this poll; the same object if it does already."""
    task_id = memory.task_id
    unknown = listing.error or any(task.task_id == task_id for task in listing.malformed)
    if unknown or (record and not record.is_complete):
        return memory
    listed = listing.tasks.get(task_id)
    if memory.stranded:
        gone = listing.began > memory.stranded.since and not (listed and listed.ready)
        return replace(memory, stranded=None) if gone else memory
    last = ledger.last_run(memory, record)
    if last and repeats.is_withdrawn(last, listed, listing.began):
        return replace(memory, last=replace(last, withdrawn_at=listing.began))
    if last and last.withdrawn_at and record is None:
        expired = time.time() - clock.epoch(last.withdrawn_at) > FORGET_AFTER_SECONDS
        return replace(memory, last=None) if expired else memory
    return memory
