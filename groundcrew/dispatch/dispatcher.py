"""Fills the free slots from one poll: admits tasks, claims them, and sets their launches going."""

from collections.abc import Iterable, Sequence
from functools import partial

import msgspec

from groundcrew.dispatch import claims, verdicts, waits
from groundcrew.dispatch.admission import Seat, admit
from groundcrew.dispatch.launch import launch
from groundcrew.dispatch.machine import Machine
from groundcrew.dispatch.plan import Request
from groundcrew.dispatch.refusals import Refusals
from groundcrew.dispatch.waits import Wait
from groundcrew.foundation.errors import describe
from groundcrew.foundation.parallel import Job, map_parallel
from groundcrew.run.record import Record
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.source import Listing
from groundcrew.workspace.clones import Clones


class Dispatcher:
    """`launches` go on in the background, and each says whether it worked."""

    def __init__(self, backlog: Backlog, machine: Machine, request: Request) -> None:
        self.launches: list[Job[bool]] = []
        self._config = config = machine.config
        self._backlog = backlog
        self._machine = machine
        self._request = request
        self._clones = Clones(config.settings.git, config.base_directory)
        self._refused: dict[str, Wait] = {}
        self._refusals = Refusals(verdicts.load())

    def prefetch(self, repos: Iterable[str]) -> None:
        self._clones.prefetch(repos)

    def dispatch(
        self, listings: Sequence[Listing], candidates: Iterable[str] = ()
    ) -> dict[str, Wait]:
        """Returns why the other tasks wait, as soon as every claim is answered.

        `candidates` are those that want only a slot. They take turns if many were refused before.
        """
        self._refused |= self._refusals.resting(candidates)
        while True:
            refused_before = len(self._refused)
            listings = [self._unrefused(listing) for listing in listings]
            admission = admit(listings, self._machine, self._request)
            self._refused |= admission.unseated
            self._clones.forget_worktrees()
            self.prefetch(repo for seat in admission.seats for repo in seat.record.repos)
            map_parallel(self._claim_in_turn, self._lanes(admission.seats))
            if len(self._refused) == refused_before:
                return self._refused | admission.waiting
            for task_id, skip in admission.waiting.items():
                if skip.reason == "slots-full" and self._refusals.is_set_aside(task_id):
                    self._refused[task_id] = waits.SOURCE_SET_ASIDE

    def _unrefused(self, listing: Listing) -> Listing:
        tasks = {key: task for key, task in listing.tasks.items() if key not in self._refused}
        return msgspec.structs.replace(listing, tasks=tasks)

    def _lanes(self, seats: list[Seat]) -> list[list[Seat]]:
        """Claims that may not overlap share a lane, in order of priority."""
        lanes: dict[str, list[Seat]] = {}
        for seat in seats:
            record = seat.record
            alone = self._backlog.sources[record.source].concurrent_updates
            lanes.setdefault(record.task_id if alone else record.source, []).append(seat)
        return list(lanes.values())

    def _claim_in_turn(self, lane: list[Seat]) -> None:
        for seat in lane:
            try:
                if refusal := self._claim(seat.record):
                    claims.withdraw(seat.record)
            except Exception as error:  # a watcher lives on, so the lock must be given up
                refusal = waits.ineligible(describe(error))
            if refusal:
                self._refused[seat.record.task_id] = refusal
                seat.lock.release()
            else:
                work = partial(launch, self._config, self._backlog, self._clones, seat)
                self.launches.append(Job(work))

    def _claim(self, record: Record) -> Wait | None:
        if self._refusals.is_set_aside(record.task_id):
            return waits.SOURCE_SET_ASIDE
        refusal = claims.claim(self._backlog, record)
        return refusal and self._refusals.note(record.task_id, refusal)
