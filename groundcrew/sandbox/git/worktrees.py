"""Lets a task's sandbox into its worktrees: at its launch, and when a repo is added."""

import os
from pathlib import Path

from groundcrew.config.model import Config
from groundcrew.foundation import names
from groundcrew.foundation.log import Log
from groundcrew.git.layout import TaskWorktree
from groundcrew.sandbox.folder import SandboxFolder, save
from groundcrew.sandbox.git import access
from groundcrew.sandbox.policy import Grant, write
from groundcrew.sandbox.runners import runner
from groundcrew.sandbox.supervisor import mounts


def share(checkout: TaskWorktree, remote: str, folder: SandboxFolder) -> list[Grant]:
    """For a sandbox that is about to start."""
    access.prepare(checkout, remote)
    save(_note(folder, checkout), access.shared(checkout, remote))
    return _grants_for(checkout, remote, folder)


def admit(config: Config, task_id: str, checkout: TaskWorktree) -> bool:
    """Lets the task's running agent commit in a worktree. Says whether there is such an agent."""
    folder, remote = SandboxFolder(names.slug_of(task_id)), config.settings.git.remote
    if not runner.HAS_NAMESPACES and folder.socket.exists():
        advice = f"to commit in {checkout.worktree}, {task_id} must be paused and resumed"
        Log("sandbox").warn("restart_needed", advice, taskId=task_id)
    with mounts.of(folder) as namespace:
        if namespace is not None and not _note(folder, checkout).exists():
            access.prepare(checkout, remote)
            mounts.grant(namespace, _grants_for(checkout, remote, folder))
            save(_note(folder, checkout), access.shared(checkout, remote))
        return namespace is not None


def _grants_for(checkout: TaskWorktree, remote: str, folder: SandboxFolder) -> list[Grant]:
    # As mount points, the folders above a worktree can be neither renamed nor replaced by a link.
    return write(*access.way_to(checkout)[:-1]) + access.grants(checkout, remote, folder.kit)


def _note(folder: SandboxFolder, checkout: TaskWorktree) -> Path:
    """Differs for a worktree that was rolled back and made again."""
    made = os.lstat(checkout.admin / "gitdir").st_mtime_ns if checkout.admin else 0
    return folder.clones / f"{names.file_stem(str(checkout.worktree))}-{made}"
