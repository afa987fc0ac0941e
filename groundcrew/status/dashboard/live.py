"""Keeps an overview fresh for a screen that must never wait."""

import time
from collections.abc import Callable
from typing import Generic, TypeVar

from groundcrew.commands.diff import diff
from groundcrew.config import load
from groundcrew.config.model import Config
from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.parallel import Job
from groundcrew.run import store
from groundcrew.session import presence, screens
from groundcrew.session.folder import SessionFolder
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.source import Listing
from groundcrew.status.gather import everything
from groundcrew.status.model import Overview

T = TypeVar("T")

OVERVIEW_EVERY_SECONDS = 1
SCREEN_EVERY_SECONDS = 0.5
# A tracker's rate limit is shared with the watcher.
FASTEST_POLL_SECONDS = 30

# However many runs there are, looking at them takes no more than a fifth of the time.
_REST_PER_SECOND_OF_WORK = 4


class Refreshed(Generic[T]):
    """A value that is worked out again and again, in the background."""

    def __init__(self, work: Callable[[], T], every: float) -> None:
        self.value: T | None = None
        self.error: str | None = None
        self._work, self._every = work, every
        self._job: Job[T] | None = None
        self._began = self._due = 0.0

    def step(self) -> bool:
        """Never waits. Says whether there is news."""
        now = time.monotonic()
        if self._job is None and now >= self._due:
            self._job, self._began, self._due = Job(self._work), now, float("inf")
        if self._job is None or not self._job.is_done():
            return False
        job, self._job = self._job, None
        rest = max(self._every, min((now - self._began) * _REST_PER_SECOND_OF_WORK, 60))
        self._due = min(self._due, now + rest)
        try:
            self.value, self.error = job.result(), None
        except (CrewError, OSError) as error:
            self.error = describe(error)
        return True

    def hurry(self) -> None:
        self._due = 0


class Live:
    def __init__(self, config: Config, *, local: bool) -> None:
        self.config = config
        self.selected: str | None = None
        interval = config.settings.orchestrator.poll_interval_milliseconds / 1000
        self.listings: Refreshed[list[Listing]] = Refreshed(
            lambda: [] if local else Backlog(self.config).poll(),
            max(interval, FASTEST_POLL_SECONDS),
        )
        self.overview = Refreshed(self._overview, OVERVIEW_EVERY_SECONDS)
        self.screen = Refreshed(self._screen, SCREEN_EVERY_SECONDS)

    def diff(self, task_id: str) -> str:
        record = store.load(names.slug_of(task_id))
        if record is None:
            raise CrewError(f"{task_id} has no workspace.")
        return diff(self.config, record)

    def _overview(self) -> Overview:
        earlier, self.config = self.config, load.load(self.config.file)
        if self.config.sources != earlier.sources:
            self.listings.value = None
            self.listings.hurry()
        listings = self.listings.value or []
        return everything.overview(self.config, lambda: listings)

    def _screen(self) -> tuple[str | None, str]:
        """Whose it is, and what it shows or last showed."""
        task_id = self.selected
        if task_id is None:
            return None, ""
        slug = names.slug_of(task_id)
        session = presence.sessions().get(slug)
        shown = screens.capture([session]).get(slug) if session and session.alive else None
        return task_id, SessionFolder(slug).last_screen() if shown is None else shown
