"""Every configured source, addressed by task id."""

from collections.abc import Collection, Mapping
from contextlib import suppress

from groundcrew.bundling.answers import BundleError
from groundcrew.config.model import Config
from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import map_parallel
from groundcrew.sources.bundles import SOURCES
from groundcrew.sources.protocol import Task, UpdateAnswer
from groundcrew.sources.source import Listing, Source


class Backlog:
    def __init__(self, config: Config) -> None:
        own = SOURCES.user_bundles()
        self.sources = {
            settings.source_name: Source(config, settings, SOURCES.find(settings.kind, own))
            for settings in config.sources
        }
        # The problem of one that is in use comes out in its source's poll.
        in_use = [source.bundle for source in self.sources.values()]
        self.broken_unused_bundles = [it for it in own if it.problem and it not in in_use]

    def poll(self, *, skip: Collection[str] = (), timeout: float | None = None) -> list[Listing]:
        wanted = [source for name, source in self.sources.items() if name not in skip]
        return map_parallel(lambda source: source.poll(timeout=timeout), wanted, limit=len(wanted))

    def update(self, task_id: str, event: Mapping[str, object]) -> UpdateAnswer | None:
        """None if the task's source is read-only, or does not know this event."""
        name, own_id = names.split_task_id(task_id)
        if name not in self.sources:
            raise BundleError(f'the config no longer has a source named "{name}"')
        return self.sources[name].update(own_id, event)

    def takes(self, task_id: str, kind: str) -> bool:
        source = self.sources.get(names.split_task_id(task_id)[0])
        return source is not None and source.takes(kind)

    def find(self, reference: str) -> Task:
        """The task that a person means, whether or not its source lists it."""
        name, own_id = names.split_task_id(reference)
        named = self.sources.get(name) if own_id else None
        if named and (task := _try_get(named, own_id)):
            return task

        listings = [named.poll()] if named else self.poll()
        listed = {task.id: task for listing in listings for task in listing.tasks.values()}
        if task_id := names.match_task(reference, listed):
            return listed[task_id]

        askable = [] if named else self.sources.values()
        unlisted = {t.id: t for source in askable if (t := _try_get(source, reference))}
        if task_id := names.match_task(reference, unlisted):
            return unlisted[task_id]

        near = names.suggest_tasks(reference, listed)
        if down := [
            f"\nSource {it.source} is unavailable: {it.error}" for it in listings if it.error
        ]:
            raise CrewError(f'cannot look up "{reference}".{near if listed else ""}{"".join(down)}')
        notes = [
            f" It is malformed: {task.problem}"
            for listing in listings
            for task in listing.malformed
            if task.task_id and names.match_task(reference, [task.task_id])
        ]
        raise CrewError(f'no source has a task "{reference}".{near}{"".join(notes)}')


def _try_get(source: Source, own_id: str) -> Task | None:
    # Protocol 1 has one way to say both "no such task" and "I am broken"; `list` tells which.
    with suppress(CrewError):
        return source.get(own_id)
    return None
