"""One configured source, and the calls that crew makes to it."""

from collections.abc import Mapping
from contextlib import nullcontext, suppress
from pathlib import Path

import msgspec

from groundcrew.bundling.caller import Caller
from groundcrew.config.model import SourceSettings
from groundcrew.foundation import clock, names
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.locks import Lock
from groundcrew.sources import protocol
from groundcrew.sources.bundles import SOURCES, Manifest
from groundcrew.sources.protocol import HeldTask, Malformed, Task, UpdateAnswer

_EVENTS = ("claimed", "progress", "completed")
# Relieving reads the comments of every claimed issue.
_RELIEF_SECONDS = 600


class Listing(msgspec.Struct, frozen=True):
    """One poll of one source. With an `error`, the backlog is unknown rather than empty."""

    source: str
    began: str
    tasks: dict[str, Task] = {}
    malformed: list[Malformed] = []
    error: str | None = None


class Source(Caller[SourceSettings, Manifest]):
    family = SOURCES

    @property
    def read_only(self) -> bool:
        return self._manifest is not None and self._manifest.commands.update is None

    @property
    def concurrent_updates(self) -> bool:
        return self._manifest is not None and self._manifest.concurrent_updates

    def watched_files(self) -> list[Path]:
        """A change to one is worth a poll. Whatever keeps it from saying comes out in that poll."""
        with suppress(CrewError, OSError):
            if entries := self.manifest.watch_paths:
                return [self._config.resolve(path) for path in self._fill(entries)]
        return []

    def poll(self, *, timeout: float | None = None) -> Listing:
        began = clock.now()
        try:
            answer = self._call(self.manifest.commands.list, {}, protocol.TaskList, timeout)
        except CrewError as error:
            return Listing(self.name, began, error=str(error))
        listing = Listing(self.name, began)
        for raw in answer.tasks:
            task = protocol.read_task(self.name, raw)
            if isinstance(task, Malformed):
                listing.malformed.append(task)
            elif listing.tasks.setdefault(task.id, task) is not task:
                listing.malformed.append(Malformed(None, f"{task.id} is listed more than once"))
        return listing

    def get(self, own_id: str) -> Task | None:
        """None also if the bundle has no `get`."""
        command = self.manifest.commands.get
        answer = self._call(command, {"id": own_id}, protocol.OneTask) if command else None
        task = protocol.read_task(self.name, answer.task) if answer else None
        return task if isinstance(task, Task) else None

    def relieve(self, machine: str | None, *, dry_run: bool) -> list[HeldTask] | None:
        """The unfinished tasks of every machine. None if the source knows of no machines."""
        command = self.manifest.commands.relieve
        if command is None:
            return None
        request = {"dryRun": dry_run, **({"machine": machine} if machine else {})}
        return self._call(command, request, protocol.HeldTasks, _RELIEF_SECONDS).tasks

    def takes(self, kind: str) -> bool:
        return not self.read_only and kind in (*_EVENTS, *self.manifest.extra_events)

    def update(self, own_id: str, event: Mapping[str, object]) -> UpdateAnswer | None:
        """None if the source is read-only, or has not said that it knows this event."""
        command = self.manifest.commands.update
        if command is None or not self.takes(str(event["type"])):
            return None
        turn = Lock(f"source-{names.file_stem(self.name)}")
        with nullcontext() if self.concurrent_updates else turn:
            return self._call(command, {"id": own_id, "event": event}, UpdateAnswer)
