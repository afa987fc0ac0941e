"""The clones that a sandbox has been let into, and looking after them while it runs."""

import fcntl
import os
import select
import signal
import sys
import threading
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew import files
from groundcrew.sandbox import folder
from groundcrew.sandbox.refs import MirroredRef

# A change wakes the keeper at once. This is for a file system that does not tell of changes.
_PATIENCE_SECONDS = 2


class SharedClone(msgspec.Struct, frozen=True):
    common: str
    refs: list[MirroredRef]

    def tend(self) -> None:
        for ref in self.refs:
            ref.sync()
        # Through a link here, the user's git would write, and prune, in some other folder.
        with suppress(OSError), os.scandir(f"{self.common}/objects") as entries:
            for entry in entries:
                if len(entry.name) == 2 and not entry.is_dir(follow_symlinks=False):
                    os.unlink(entry)

    def folders(self) -> list[Path]:
        around_refs = (file.parent for ref in self.refs for file in (ref.real, ref.own))
        return [Path(self.common, "objects"), *around_refs]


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
            with suppress(OSError):
                self.tend()
            if select.select([woken], [], [], _PATIENCE_SECONDS)[0]:
                os.read(woken, 1 << 16)


def hand_in(notes: Path) -> None:
    """Does a keeper's work once, from any process."""
    for name in files.names_in(notes):
        with suppress(FileNotFoundError):  # its supervisor has just finished, or the clone is gone
            folder.load(notes / name, SharedClone).tend()


def _signal_changes_in(watched: Path) -> None:
    """With dnotify, which unlike inotify is in the standard library and has no limit per user."""
    if sys.platform == "linux":
        with suppress(OSError):
            changes = fcntl.DN_CREATE | fcntl.DN_RENAME | fcntl.DN_MULTISHOT
            fcntl.fcntl(os.open(watched, os.O_RDONLY | os.O_DIRECTORY), fcntl.F_NOTIFY, changes)
