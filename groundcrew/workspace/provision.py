"""Makes a task's worktrees, or finishes making them after a crash."""

from collections.abc import Callable, Sequence
from itertools import permutations

from groundcrew.config.model import WorkspaceSettings
from groundcrew.foundation import process, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import map_parallel
from groundcrew.workspace import prepare
from groundcrew.workspace.checkout import NewWorktree
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.repos import git_folders, is_unfinished

HookRunner = Callable[[Workspace, str, str], process.Finished]


def provision(
    workspace: Workspace,
    repos: Sequence[str],
    *,
    clones: Clones,
    settings: WorkspaceSettings,
    run_hook: HookRunner,
) -> None:
    """A worktree that is already finished is left as it is. Raises CrewError, undoing nothing."""
    for repo in check_out(workspace, repos, clones=clones, settings=settings):
        run_preparations(workspace, repo, settings, run_hook)
        mark_finished(workspace, repo)


def check_out(
    workspace: Workspace, repos: Sequence[str], *, clones: Clones, settings: WorkspaceSettings
) -> list[str]:
    """Returns the repos whose worktrees are still to be prepared."""
    for outer, inner in permutations(repos, 2):
        if inner.startswith(f"{outer}/"):
            raise CrewError(f"{inner} lies inside {outer}, so one workspace cannot hold both.")
    workspace.directory.mkdir(parents=True, exist_ok=True)

    def needs_preparing(repo: str) -> bool:
        folders = git_folders(workspace, repo)
        untrusted.refuse_links(workspace.directory, repo)
        if folders.private and workspace.worktree(repo).is_dir():
            return is_unfinished(folders.private)
        if folders.private:
            # Its folder was deleted, or a crash came before it was in place.
            from groundcrew.workspace.remove import clear_worktree

            clear_worktree(workspace, repo)
        timeout = settings.prepare_timeout_milliseconds / 1000
        NewWorktree(workspace, repo, folders.common, timeout).make(clones)
        return True

    wanted = list(dict.fromkeys(repos))
    needs = map_parallel(needs_preparing, wanted)
    return [repo for repo, need in zip(wanted, needs, strict=True) if need]


def run_preparations(
    workspace: Workspace, repo: str, settings: WorkspaceSettings, run_hook: HookRunner
) -> None:
    prepare.copy_included_files(workspace, repo)
    if command := prepare.hook_for(workspace, repo, settings):
        log = Log("workspace", taskId=workspace.task_id, repo=repo)
        log.info("hook_started", f"{workspace.task_id}: preparing {repo}: {command}")
        finished = run_hook(workspace, repo, command)
        if not finished.ok:
            raise prepare.hook_failure(repo, command, finished)


def mark_finished(workspace: Workspace, repo: str) -> None:
    """Lifts the lock that git has held on the worktree since its first moment."""
    if private := git_folders(workspace, repo).private:
        (private / "locked").unlink(missing_ok=True)
    Log("workspace", taskId=workspace.task_id, repo=repo).info("worktree_created")
