"""Keeps crew out of the workspaces of another state folder, whose locks and records it lacks.

A marker names its state folder, and counts for as long as that folder has the run's record. So a
state folder that is moved keeps its workspaces, and a copy of one gets none.
"""

import fcntl
import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from groundcrew.foundation import places
from groundcrew.foundation.errors import CrewError
from groundcrew.run import store
from groundcrew.workspace import marker
from groundcrew.workspace.model import Workspace


class NotOurs(CrewError):
    def __init__(self, thing: object, state: Path) -> None:
        super().__init__(
            f"{thing} belongs to a run of another state folder, {state}; to act on it, run crew "
            f"with XDG_STATE_HOME={state.parent}"
        )


def keeper_of(directory: Path) -> Path | None:
    """The other state folder that has this workspace's run, if one does."""
    found = marker.read(directory)
    if found is None:
        return None
    state = Path(found.state_directory or places.usual_state_home())
    if "\0" in str(state) or not places.is_another_state_home(state):
        return None
    theirs = store.load_from(state, directory.name)
    if theirs is None:
        return None
    # The first release's markers name no folder, so there the record has to name this workspace.
    same = os.path.realpath(theirs.workspace_directory) == os.path.realpath(directory)
    return state if found.state_directory or same else None


def require_ours(directory: Path) -> None:
    if state := keeper_of(directory):
        raise NotOurs(directory, state)


def take(workspace: Workspace, repos: Sequence[str]) -> None:
    """Writes the marker, unless another state folder was first. The run's record must be saved."""
    workspace.directory.parent.mkdir(parents=True, exist_ok=True)
    home = os.open(workspace.directory.parent, os.O_RDONLY)
    try:
        with suppress(OSError):  # NFS locks no folders
            fcntl.flock(home, fcntl.LOCK_EX)
        require_ours(workspace.directory)
        marker.write(workspace, repos)
    finally:
        os.close(home)
