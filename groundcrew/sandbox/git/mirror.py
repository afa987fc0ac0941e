"""The clones that a sandbox has been let into, and looking after them while it runs."""

import fcntl
import os
import select
import signal
import sys
import threading
from contextlib import suppress
from functools import partial
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.foundation import files, names
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.locks import Lock
from groundcrew.sandbox import folder
from groundcrew.sandbox.git import objects
from groundcrew.sandbox.git.refs import MirroredRef
from groundcrew.sandbox.git.side_branches import SideBranches

# A change wakes the keeper at once. This is for a file system that does not tell of changes.
_PATIENCE_SECONDS = 2


class SharedClone(msgspec.Struct, frozen=True):
    common: str
    branch: str
    # The worktree's folder in `common`, if a stand-in lies there.
    own: str | None = None
    refs: list[MirroredRef] = []

    def side_branches(self, own: str) -> SideBranches:
        return SideBranches(Path(self.common), Path(own), self.branch)

    def tend(self) -> None:
        """Objects go first, so that no branch of the clone ever names one that it lacks."""
        if self.own is None:
            _remove_links_among(f"{self.common}/objects")
            return
        carry_objects = partial(objects.carry, Path(self.own), Path(self.common))
        side_branches = self.side_branches(self.own)
        with Lock(f"carry-{names.file_stem(self.own)}"):
            found = side_branches.find()
            carry_objects()
            side_branches.carry(found)
            for ref in self.refs:
                ref.sync(carry_objects)

    def folders(self) -> list[Path]:
        """A commit, a checkout or a change to the index makes a file in one of these."""
        around_refs = [file.parent for ref in self.refs for file in (ref.real, ref.own)]
        return [Path(self.own), *around_refs] if self.own else []


def _remove_links_among(objects: str) -> None:
    """Through one, the user's git would write, and prune, in some other folder."""
    with suppress(OSError), os.scandir(objects) as entries:
        for entry in entries:
            if len(entry.name) == 2 and not entry.is_dir(follow_symlinks=False):
                os.unlink(entry)


class Keeper:
    """Finds the clones in a folder of notes, to which `repo add` may add at any time."""

    def __init__(self, notes: Path) -> None:
        self._notes = notes
        self._known: dict[str, SharedClone] = {}
        self._turn = threading.Lock()

    def tend(self) -> list[SharedClone]:
        with self._turn:
            for name in set(files.names_in(self._notes)).difference(self._known):
                self._known[name] = folder.load(self._notes / name, SharedClone)
                for watched in self._known[name].folders():
                    _signal_changes_in(watched)
            for clone in self._known.values():
                clone.tend()
            return list(self._known.values())

    def start(self) -> None:
        """Call it from the main thread."""
        woken, wake = os.pipe()
        os.set_blocking(wake, False)
        signal.signal(signal.SIGIO, lambda *_: None)
        signal.set_wakeup_fd(wake, warn_on_full_buffer=False)
        _signal_changes_in(self._notes)
        threading.Thread(target=self._keep, args=(woken,), daemon=True).start()

    def finish(self) -> None:
        """The process may end once this returns, with no lock of git's left behind."""
        self.tend()
        self._turn.acquire()

    def _keep(self, woken: int) -> None:
        while True:
            with suppress(OSError, CrewError):
                self.tend()
            if select.select([woken], [], [], _PATIENCE_SECONDS)[0]:
                os.read(woken, 1 << 16)


def hand_in(notes: Path) -> None:
    """Does a keeper's work once, from any process."""
    for name in files.names_in(notes):
        # Its supervisor has just finished, or the clone is gone.
        with suppress(FileNotFoundError, git.GitError):
            folder.load(notes / name, SharedClone).tend()


def _signal_changes_in(watched: Path) -> None:
    """With dnotify, which unlike inotify is in the standard library and has no limit per user."""
    if sys.platform == "linux":
        with suppress(OSError):
            changes = fcntl.DN_CREATE | fcntl.DN_RENAME | fcntl.DN_MULTISHOT
            fcntl.fcntl(os.open(watched, os.O_RDONLY | os.O_DIRECTORY), fcntl.F_NOTIFY, changes)
