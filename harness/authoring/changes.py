"""Which changes to files call for another run."""

import contextlib
import os
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import watchfiles

from ..gherkin.features import feature_files, is_feature
from ..settings import FILE_NAME
from .inputs import Stamps, stamps
from .notes import Notes

LOOK_MILLISECONDS = 200
#: So many runs in a row, each with a change in its course, show that the runs make the changes.
MOST_IN_A_ROW = 3
#: How long after a run its last words may reach a file, as through `| tee run.log`.
SETTLING_SECONDS = 2


class Changes:
    """It follows whole folders, and looks at the files that runs have used, wherever those are."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self._folders = folders
        self._notes: Notes = defaultdict(set)
        self._stamps: Stamps = {}
        self._in_a_row = 0
        #: Files that runs seem to write. A change to one counts only between runs.
        self._by_products: set[Path] = set()
        self._events = watchfiles.watch(
            *folders,
            watch_filter=None,
            rust_timeout=LOOK_MILLISECONDS,
            yield_on_timeout=True,
            ignore_permission_denied=True,
        )
        next(self._events)  # it starts to follow only now

    def during_run(self, notes: Notes, started_ns: int) -> tuple[set[Path], set[Path]]:
        """Those that call for another run, and those that are from now on taken for its output."""
        for role, paths in notes.items():
            self._notes[role] |= paths
        # One that is new to us is changed if it is younger than the run.
        for path, (modified, size) in stamps(self._used()).items():
            self._stamps.setdefault(path, (min(modified, started_ns), size))
        changed = self._look() - self._by_products
        doubtful = {path for path in changed if not self._is_authored(path)}
        self._in_a_row = self._in_a_row + 1 if doubtful else 0
        if self._in_a_row < MOST_IN_A_ROW:
            return changed, set()
        self._in_a_row = 0
        self._by_products |= doubtful
        return changed - doubtful, doubtful

    def wait(self) -> set[Path]:
        changed: set[Path] = set()
        settled_at = time.monotonic() + SETTLING_SECONDS
        while not changed:
            changed = self._look()
            if time.monotonic() < settled_at:
                changed -= self._by_products
        self._by_products -= changed
        self._in_a_row = 0
        return changed

    def _look(self) -> set[Path]:
        seen = {Path(path) for _, path in next(self._events)}
        before, self._stamps = self._stamps, stamps(self._used())
        changed = {path for path, _ in before.items() ^ self._stamps.items()}
        others = set(filter(self._may_matter, seen - changed - self._stamps.keys()))
        authored = set(filter(self._is_authored, others))
        return changed | authored | (others - self._ignored_by_git(others - authored))

    def _used(self) -> set[Path]:
        elsewhere = [path for path in self._notes["features"] if not self._followed_in(path)]
        features = {file for path in elsewhere for file in feature_files(path)}
        return features | self._notes["steps"] | set(filter(Path.is_file, self._notes["program"]))

    def _followed_in(self, path: Path) -> Path | None:
        return next(filter(path.is_relative_to, self._folders), None)

    def _is_authored(self, path: Path) -> bool:
        return is_feature(path.name) or path.name == FILE_NAME or path in self._notes["steps"]

    def _may_matter(self, path: Path) -> bool:
        inside = path.relative_to(self._followed_in(path) or path.anchor)
        if not watchfiles.DefaultFilter()(watchfiles.Change.modified, str(inside)):
            return False
        # A cache or an editor's draft, or a folder, whose files speak for themselves.
        if any(part.startswith(".") for part in inside.parts) or path.is_dir():
            return False
        if self._is_authored(path):
            return True
        written = (place.resolve() for place in self._notes["written"])
        return not (any(map(path.is_relative_to, written)) or _is_our_output(path))

    def _ignored_by_git(self, paths: Iterable[Path]) -> set[Path]:
        ignored: set[Path] = set()
        for folder in self._folders:
            names = b"\0".join(os.fsencode(p) for p in paths if self._followed_in(p) == folder)
            if names:
                with contextlib.suppress(FileNotFoundError):  # no git, so nothing is ignored
                    command = ["git", "check-ignore", "--stdin", "-z"]
                    done = subprocess.run(command, cwd=folder, input=names, capture_output=True)
                    ignored.update(Path(os.fsdecode(name)) for name in done.stdout.split(b"\0"))
        return ignored


def _is_our_output(path: Path) -> bool:
    """As in `crewspec run --watch > run.log`."""
    try:
        return any(os.path.samestat(path.stat(), os.fstat(stream)) for stream in (1, 2))
    except OSError:
        return False
