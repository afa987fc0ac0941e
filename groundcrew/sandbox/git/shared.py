"""A worktree that a sandbox has been let into, as any crew process can take it up."""

import os
import time
from pathlib import Path

import msgspec

from groundcrew.config.model import GitSettings
from groundcrew.foundation import names
from groundcrew.foundation.locks import Lock
from groundcrew.git.layout import TaskWorktree
from groundcrew.git.private import PrivateRepo

# What the release left in the admin folder of a worktree that it had confined.
RELEASED_STAND_IN = "sandbox"

_PATIENCE_SECONDS = 15


class Note(msgspec.Struct, frozen=True):
    """Tells the supervisor of a worktree."""

    worktree: str
    common: str
    admin: str
    workspace: str
    branch: str
    clone: str
    settings: GitSettings

    def checkout(self) -> TaskWorktree:
        folders = (Path(self.worktree), Path(self.common), Path(self.admin), Path(self.workspace))
        return TaskWorktree(*folders, self.branch, Path(self.clone))


def lock(private: PrivateRepo) -> Lock:
    return Lock(f"private-{names.file_stem(str(private.worktree))}")


def is_released(checkout: TaskWorktree) -> bool:
    return checkout.admin is not None and os.path.lexists(checkout.admin / RELEASED_STAND_IN)


def was_confined(checkout: TaskWorktree) -> bool:
    return PrivateRepo.of(checkout) is not None or is_released(checkout)


def hand_in(checkout: TaskWorktree, settings: GitSettings) -> None:
    """Carries out whatever a supervisor has not, because it is slow or was killed."""
    if private := PrivateRepo.of(checkout):
        keep_in_step(private, settings, both_ways=False)
    elif checkout.admin and is_released(checkout):
        from groundcrew.sandbox.git import released

        released.hand_in(checkout, checkout.admin, settings.remote)


def may_have_to_hand_in(checkout: TaskWorktree, settings: GitSettings) -> bool:
    """It starts no process, and waits for nothing."""
    private = PrivateRepo.of(checkout)
    return _is_due(private, settings, both_ways=False) if private else is_released(checkout)


def keep_in_step(private: PrivateRepo, settings: GitSettings, *, both_ways: bool = True) -> None:
    """Starts no process unless something has changed. What goes wrong is noted for status.

    Without `both_ways`, a change on the user's side alone is left for the next agent.
    """
    if _is_due(private, settings, both_ways=both_ways) and _takes(turn := lock(private)):
        from groundcrew.sandbox.git import sync

        try:
            if _is_due(private, settings, both_ways=both_ways):
                sync.synchronise(private, settings, keeps_asking=both_ways)
        finally:
            turn.release()


def _is_due(private: PrivateRepo, settings: GitSettings, *, both_ways: bool) -> bool:
    if not (private.admin.is_dir() and private.folder.is_dir()):
        return False  # the clone or the workspace has been moved or removed
    agreed = private.agreed()
    heeds_user = both_ways or agreed.trouble is not None
    return (
        agreed.agents_stamp != private.agents_stamp(settings.remote)
        or (heeds_user and agreed.users_stamp != private.users_stamp())
        or (agreed.retry_at is not None and agreed.retry_at <= time.time())
    )


def _takes(turn: Lock) -> bool:
    """Its holder may be waiting for a remote. What is still inside is then only seen later."""
    deadline = time.monotonic() + _PATIENCE_SECONDS
    while not turn.acquire(wait=False):
        if time.monotonic() > deadline:
            return False
        time.sleep(0.005)
    return True
