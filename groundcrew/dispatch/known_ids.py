"""A task keeps the id that it has run under, though its source adds or drops a checksum on it."""

from collections.abc import Iterable

from msgspec.structs import replace

from groundcrew.foundation import names
from groundcrew.run.snapshot import Snapshot
from groundcrew.sources.source import Listing


def as_known(listings: Iterable[Listing], now: Snapshot) -> list[Listing]:
    stored = (*now.ledgers.by_task, *(record.task_id for record in now.records.values()))
    known = {names.plain_id(task_id): task_id for task_id in stored}

    def renamed(listing: Listing) -> Listing:
        tasks = {}
        for listed_id, task in listing.tasks.items():
            task_id = known.get(names.plain_id(listed_id), listed_id)
            tasks[task_id] = task if task_id == listed_id else replace(task, id=task_id)
        return replace(listing, tasks=tasks)

    return [renamed(listing) for listing in listings]
