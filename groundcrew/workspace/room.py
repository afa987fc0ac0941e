"""The reserves that let a workspace's run end, and the workspace go, on a full disk."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, suppress
from pathlib import Path

from groundcrew.foundation import places, reserve
from groundcrew.foundation.errors import CrewError
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.repos import git_folders

# In a worktree's admin folder, with which it goes.
_IN_CLONE = "groundcrew-reserve"


def keep_for(admin: Path) -> None:
    """The state folder's reserve is of no use to a clone on another disk."""
    with suppress(OSError):
        if admin.stat().st_dev != places.state_home().stat().st_dev:
            reserve.keep(admin / _IN_CLONE)


def to_work_on(workspace: Workspace, repos: Iterable[str]) -> AbstractContextManager[None]:
    in_clones = []
    for repo in repos:
        with suppress(CrewError):
            if admin := git_folders(workspace, repo).admin:
                in_clones.append(admin / _IN_CLONE)
    return reserve.drawing_on(in_clones)
