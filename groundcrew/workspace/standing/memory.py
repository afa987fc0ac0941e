"""What crew keeps about a clone between looks. Losing any of it only costs time."""

import os
import re
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from groundcrew.foundation import clock, files, names, places
from groundcrew.foundation.files import Stored
from groundcrew.workspace.standing.model import Relation

_RETRY_SECONDS = 300


class Heard(Stored):
    """What a remote last said of the branches of tasks."""

    branches: dict[str, str] = {}
    # The clone's own notes of them just before that.
    tracked: dict[str, str] = {}

    def commit_of(self, branch: str, tracked: str | None) -> str | None:
        """If the clone's note has changed, a push or a fetch has told it something newer."""
        return self.branches.get(branch) if tracked == self.tracked.get(branch) else tracked


class Relations:
    """By commit of the default branch, and then by question."""

    def __init__(self, common: Path) -> None:
        self._file = _file("relations", str(common))
        self._known = files.read_json(self._file, dict[str, dict[str, Relation]]) or {}
        self._has_learnt = False

    def get(self, target: str, key: str) -> Relation | None:
        known = self._known.get(target, {}).get(key)
        return None if known and known.retry_at and known.retry_at <= time.time() else known

    def put(self, target: str, key: str, relation: Relation) -> None:
        if relation.state == "unknown":
            relation.retry_at = time.time() + _RETRY_SECONDS
        self._known.setdefault(target, {})[key] = relation
        self._has_learnt = True

    def save(self, live: Collection[str]) -> None:
        """Forgets the commits that the default branch has left."""
        if self._has_learnt:
            with suppress(OSError):
                kept = {target: it for target, it in self._known.items() if target in live}
                files.write_json(self._file, kept, durable=False)


def heard(common: Path, remote: str) -> Heard:
    return files.read_json(_file("remote", f"{common}/{remote}"), Heard) or Heard()


def keep_heard(common: Path, remote: str, news: Heard) -> None:
    if news != heard(common, remote):
        files.write_json(_file("remote", f"{common}/{remote}"), news, durable=False)


def note_fetch(common: Path, remote: str) -> None:
    """The clone has the remote's default branch as it is now."""
    with suppress(OSError):
        files.write_json(_file("fetched", f"{common}/{remote}"), time.time(), durable=False)


def fetched_at(common: Path, remote: str, default: str, commit: str) -> str | None:
    """By crew, or by the user's own `git fetch` or `git pull`, which lists what it got."""
    times = [files.read_json(_file("fetched", f"{common}/{remote}"), float) or 0]
    listed = rf"(?m)^{commit}\t.*\tbranch '{re.escape(default)}' of "
    with suppress(OSError):
        written = (common / "FETCH_HEAD").stat().st_mtime
        if re.search(os.fsencode(listed), files.read(common / "FETCH_HEAD")):
            times.append(written)
    return clock.stamp(min(max(times), time.time())) if any(times) else None


def _file(kind: str, name: str) -> Path:
    return places.state_home() / "standings" / f"{names.file_stem(name)}.{kind}.json"
