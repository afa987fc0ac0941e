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
_LONGEST_REST_SECONDS = 1800
# It may have failed for want of a touch of the user's key, and they are asleep.
_LONGEST_REST_AFTER_FAILURE_SECONDS = 4 * 3600

# A base directory, and a repo in it.
_Clone = tuple[str | None, str]


class Pace:
    """When a remote is next asked. The longer that its answer stays the same, the later."""

    def __init__(self) -> None:
        self.due = 0.0
        self.is_failing = False
        self._news: object = None
        self._same_since: float | None = None

    def note(self, news: object, *, began: float, ended: float, interval: float) -> None:
        """`news` is None if the remote could not be asked."""
        if self._same_since is None or news != self._news:
            self._news, self._same_since = news, began
        self.is_failing, unchanged = news is None, began - self._same_since
        rest = max((ended - began) * _REST_PER_SECOND_OF_WORK, unchanged / 2)
        rest = min(rest, _LONGEST_REST_SECONDS)
        if self.is_failing:
            rest = max(rest, min(unchanged * 4, _LONGEST_REST_AFTER_FAILURE_SECONDS))
        # Less than the interval, or the next tick could come just too soon.
        self.due = began + max(interval / 2, rest)


class RemoteNews:
    def __init__(self) -> None:
        self._paces: dict[_Clone, Pace] = {}
        self._asked_about: dict[_Clone, set[str]] = {}
        self._busy: set[_Clone] = set()

    def follow(self, config: Config, records: Iterable[Record]) -> None:
        """For each clone in which a delivery lingers. It returns at once."""
        by_clone: dict[_Clone, list[Record]] = {}
        for record in (it for it in records if it.outcome == "delivered"):
            for repo in record.repos if record.commits is None else record.commits:
                by_clone.setdefault((record.base_directory, repo), []).append(record)
        for clone, delivered in by_clone.items():
            pace, runs = self._paces.setdefault(clone, Pace()), {it.run_id for it in delivered}
            has_new = not pace.is_failing and not runs <= self._asked_about.get(clone, set())
            if clone not in self._busy and (has_new or pace.due <= time.monotonic()):
                self._asked_about[clone] = runs
                self._start(config, clone, delivered)

    def _start(self, config: Config, clone: _Clone, records: list[Record]) -> None:
        self._busy.add(clone)
        Job(lambda: self._refresh(config, clone, records))

    def _refresh(self, config: Config, clone: _Clone, records: list[Record]) -> None:
        from groundcrew.dispatch import standings

        began, repo, pace, news = time.monotonic(), clone[1], self._paces[clone], None
        try:
            found = standings.refresh(config, records, repo)
            news = {(task, it.state, it.pushed_commit) for task in found for it in found[task]}
        except Exception as error:
            if not pace.is_failing:
                problem = f"could not ask the remote of {repo} about delivered branches"
                Log("workspace", repo=repo).warn("fetch_failed", f"{problem}: {describe(error)}")
        interval = config.settings.orchestrator.poll_interval_milliseconds / 1000
        pace.note(news, began=began, ended=time.monotonic(), interval=interval)
        self._busy.discard(clone)
