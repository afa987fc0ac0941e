"""Keeps a watcher's knowledge of remotes fresh, beside its ticks and never in their way."""

import time
from collections.abc import Iterable

from groundcrew.config.model import Config
from groundcrew.foundation.errors import describe
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import Job
from groundcrew.run.record import Record

# However short the poll interval, a slow remote is not kept busy.
_REST_PER_SECOND_OF_WORK = 20
_LONGEST_REST_SECONDS = 900

# A base directory, and a repo in it.
_Clone = tuple[str | None, str]


class RemoteNews:
    def __init__(self) -> None:
        self._due: dict[_Clone, float] = {}
        self._failing: set[_Clone] = set()

    def follow(self, config: Config, records: Iterable[Record]) -> None:
        """For each clone in which a delivery lingers. It returns at once."""
        by_clone: dict[_Clone, list[Record]] = {}
        for record in (it for it in records if it.outcome == "delivered"):
            for repo in record.repos if record.commits is None else record.commits:
                by_clone.setdefault((record.base_directory, repo), []).append(record)
        for clone, delivered in by_clone.items():
            if self._due.get(clone, 0) <= time.monotonic():
                self._start(config, clone, delivered)

    def _start(self, config: Config, clone: _Clone, records: list[Record]) -> None:
        self._due[clone] = float("inf")
        Job(lambda: self._refresh(config, clone, records))

    def _refresh(self, config: Config, clone: _Clone, records: list[Record]) -> None:
        from groundcrew.dispatch import standings

        began, repo = time.monotonic(), clone[1]
        try:
            standings.refresh(config, records, repo)
            self._failing.discard(clone)
        except Exception as error:
            if clone not in self._failing:
                problem = f"could not ask the remote of {repo} about delivered branches"
                Log("workspace", repo=repo).warn("fetch_failed", f"{problem}: {describe(error)}")
            self._failing.add(clone)
        interval = config.settings.orchestrator.poll_interval_milliseconds / 1000
        rest = min((time.monotonic() - began) * _REST_PER_SECOND_OF_WORK, _LONGEST_REST_SECONDS)
        # Less than the interval, or the next tick could come just too soon.
        self._due[clone] = began + max(interval / 2, rest)
