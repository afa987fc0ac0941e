"""`pull-requests.json`: what forges and remotes last showed. Losing it only costs another look.

What must never be lost, such as what an agent has been told, is in the run's record.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal

import msgspec

from groundcrew.forges.protocol import PullRequest, Reference
from groundcrew.foundation import files, places
from groundcrew.foundation.files import Stored
from groundcrew.foundation.locks import Lock
from groundcrew.run.following import Published
from groundcrew.run.stacking import Merged


class Arrival(Stored):
    """Whether the work of a merged pull request is on the default branch."""

    merged: Merged | None = None
    default: str = "the default branch"
    # The branch that it was merged into is another task's, which has yet to be merged itself.
    is_carried: bool = False
    unknown: str | None = None


class Sighting(Stored):
    reference: Reference
    at: float
    pull: PullRequest
    # Whose token the forge has.
    account: str | None = None
    arrival: Arrival | None = None

    @property
    def on_default(self) -> Merged | None:
        return self.arrival.merged if self.arrival else None


class Divergence(Stored):
    """The remote branch has commits of other people's, which a delivery lacks."""

    delivered: str
    tip: str
    commits: int


class RepoNotes(Stored):
    sighting: Sighting | None = None
    # Why the latest look brought no newer one.
    unknown: str | None = None
    # When crew first saw the newest remark, by its own clock.
    remarked_at: float = 0
    # Why the delivery has not been pushed, or has no pull request, and how often that was tried.
    fault: str | None = None
    attempts: int = 0
    divergence: Divergence | None = None
    unserved: bool = False
    # The push waits for `verify` of this commit; or, if it is empty, for a turn to run that.
    checking: str | None = None

    def sighting_of(self, published: Published | None) -> Sighting | None:
        """None if it is of another pull request, as after a cleanup and a new run."""
        is_same = self.sighting and published and self.sighting.reference == reference_of(published)
        return self.sighting if is_same else None


class Asked(Stored):
    """How things stood when a person was asked, so that their answer can be told."""

    run_id: str
    keys: list[str]
    heads: list[str]


class TaskNotes(Stored):
    repos: dict[str, RepoNotes] = {}
    asked: Asked | None = None
    # Why the latest follow-up could not begin.
    hindrance: str | None = None

    def of(self, repo: str) -> RepoNotes:
        return self.repos.setdefault(repo, RepoNotes())


class Notes(Stored):
    version: Literal[1]
    tasks: dict[str, TaskNotes] = {}  # by slug
    limited_until: dict[str, float] = {}  # by forge

    def of(self, slug: str) -> TaskNotes:
        return self.tasks.setdefault(slug, TaskNotes())


def reference_of(published: Published) -> Reference | None:
    return None if published.number is None else Reference(published.remote, published.number)


def load() -> Notes:
    return files.read_json(_file(), Notes) or Notes(1)


@contextmanager
def editing() -> Iterator[Notes]:
    """One tick follows at a time."""
    with Lock("pull-requests"):
        notes = load()
        before = msgspec.json.encode(notes)
        try:
            yield notes
        finally:
            if (after := msgspec.json.encode(notes)) != before:
                files.write_atomically(_file(), after, durable=False)


def _file() -> Path:
    return places.state_home() / "pull-requests.json"
