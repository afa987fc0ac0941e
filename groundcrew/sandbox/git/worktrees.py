"""Lets a task's sandbox into its worktrees: at its launch, and when a repo is added."""

import os
from contextlib import suppress
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import Config, GitSettings
from groundcrew.foundation import names, untrusted
from groundcrew.foundation.log import Log
from groundcrew.git.layout import TaskWorktree
from groundcrew.git.private import REPOSITORY, PrivateRepo
from groundcrew.sandbox.folder import SandboxFolder, save
from groundcrew.sandbox.git import access, giving, guard, making, shared
from groundcrew.sandbox.policy import Grant, write
from groundcrew.sandbox.runners import runner
from groundcrew.sandbox.supervisor import mounts


def prepare(checkout: TaskWorktree, settings: GitSettings) -> PrivateRepo | None:
    """Makes its private repository, or brings that up to date. No sandbox may have it yet."""
    if checkout.admin is None:
        return None
    private = PrivateRepo(checkout, checkout.admin)
    access.require_no_links(private.worktree, private.home)
    shared.hand_in(checkout, settings)
    with shared.lock(private):
        is_new = not private.folder.is_dir()
        if is_new:
            making.make(private, settings)
        if shared.is_released(checkout):
            from groundcrew.sandbox.git import released

            released.clear(private.admin)
        giving.borrow(private)
        if not is_new:
            _refresh(private)
        guard.put_up(private)
        access.point_in(private)
    shared.keep_in_step(private, settings)
    return private


def share(checkout: TaskWorktree, settings: GitSettings, folder: SandboxFolder) -> list[Grant]:
    """For a sandbox that is about to start, once the worktree is prepared."""
    _leave_note(folder, checkout, settings)
    return _grants_for(checkout, folder)


def admit(config: Config, task_id: str, checkout: TaskWorktree) -> bool:
    """Lets the task's running agent commit in a worktree. Says whether it now has it."""
    folder, settings = SandboxFolder(names.slug_of(task_id)), config.settings.git
    if not runner.HAS_NAMESPACES and folder.socket.exists():
        advice = f"to commit in {checkout.worktree}, {task_id} must be paused and resumed"
        Log("sandbox").warn("restart_needed", advice, taskId=task_id)
    with mounts.of(folder) as namespace:
        # A sandbox that the release started keeps what it has until its next launch.
        if namespace is not None and not (
            _note(folder, checkout).exists() or shared.is_released(checkout)
        ):
            private = prepare(checkout, settings)
            mounts.grant(namespace, _grants_for(checkout, folder))
            if private:
                access.require_own_link(private)
            _leave_note(folder, checkout, settings)
        return namespace is not None


def unconfine(checkout: TaskWorktree, settings: GitSettings) -> None:
    """For a launch with the sandbox off, whose agent works in the user's own worktree."""
    shared.hand_in(checkout, settings)
    if private := PrivateRepo.of(checkout):
        guard.take_down(private)
        access.point_back(private)


def _refresh(private: PrivateRepo) -> None:
    """An agent that has broken its own repository is still launched, and can mend it."""
    making.copy_submodules(private, private.folder)  # one from the attic comes without them
    with suppress(OSError):
        _clear_locks(private)
    with suppress(git.GitError):
        giving.refresh(private)


def _clear_locks(private: PrivateRepo) -> None:
    """A confined git dies with the crew that started it, and none is running now."""
    refs = f"{REPOSITORY}/refs"
    if untrusted.is_folder(private.home, refs):
        at_the_top = (f"{REPOSITORY}/{name}" for name in os.listdir(private.folder))
        for path in (*at_the_top, *untrusted.files_below(private.home, refs)):
            if path.endswith(".lock"):
                untrusted.delete(private.home / path)


def _grants_for(checkout: TaskWorktree, folder: SandboxFolder) -> list[Grant]:
    # As mount points, the folders above a worktree can be neither renamed nor replaced by a link.
    return write(*access.way_to(checkout)[:-1]) + access.grants(checkout, folder.kit)


def _leave_note(folder: SandboxFolder, checkout: TaskWorktree, settings: GitSettings) -> None:
    if checkout.admin:
        folders = (checkout.worktree, checkout.common, checkout.admin, checkout.workspace)
        worktree, common, admin, workspace = map(str, folders)
        branch, clone = checkout.branch, str(checkout.clone)
        note = shared.Note(worktree, common, admin, workspace, branch, clone, settings)
        save(_note(folder, checkout), note)


def _note(folder: SandboxFolder, checkout: TaskWorktree) -> Path:
    """Differs for a worktree that was rolled back and made again."""
    made = os.lstat(checkout.admin / "gitdir").st_mtime_ns if checkout.admin else 0
    return folder.worktrees / f"{names.file_stem(str(checkout.worktree))}-{made}"
