"""The supervisor's thread that keeps an agent's repositories in step with the clones."""

import threading
import time
from contextlib import suppress
from pathlib import Path

from groundcrew.config.model import GitSettings
from groundcrew.foundation import files
from groundcrew.foundation.errors import CrewError
from groundcrew.git import layout
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox import folder
from groundcrew.sandbox.git import access, shared

_GLANCE_SECONDS = 0.2


class Keeper:
    """Finds them in a folder of notes, to which `repo add` may add at any time."""

    def __init__(self, notes: Path) -> None:
        self._notes = notes
        self._known: dict[str, tuple[PrivateRepo, GitSettings]] = {}
        self._turn = threading.Lock()

    def start(self) -> None:
        threading.Thread(target=self._keep, daemon=True).start()

    def repositories(self) -> list[PrivateRepo]:
        return [private for private, _ in self.current()]

    def tend(self) -> None:
        with self._turn:
            for private, settings in self.current():
                with suppress(OSError, CrewError):
                    shared.keep_in_step(private, settings)

    def finish(self, *, is_beside: bool) -> None:
        """The process may end once this returns, with nothing half done."""
        self.tend()
        self._turn.acquire()
        for private in [] if is_beside else self.repositories():
            access.point_back(private)

    def current(self) -> list[tuple[PrivateRepo, GitSettings]]:
        for name in set(files.names_in(self._notes)).difference(self._known):
            note = folder.load(self._notes / name, shared.Note)
            self._known[name] = PrivateRepo(note.checkout(), Path(note.admin)), note.settings
        # The admin folder of a worktree that was rolled back may by now be another task's.
        return [
            (private, settings)
            for private, settings in list(self._known.values())
            if layout.worktree_of(private.admin) == str(private.worktree)
        ]

    def _keep(self) -> None:
        while True:
            time.sleep(_GLANCE_SECONDS)
            with suppress(OSError):
                self.tend()
