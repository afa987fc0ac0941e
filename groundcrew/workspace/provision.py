"""Makes a task's worktrees, or finishes making them after a crash."""

import os
from collections.abc import Callable, Sequence
from itertools import permutations
from pathlib import Path

from groundcrew import files, process
from groundcrew.config.model import WorkspaceSettings
from groundcrew.errors import CrewError
from groundcrew.log import Log
from groundcrew.parallel import map_parallel
from groundcrew.workspace import git, prepare, untrusted
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.repos import PREPARING, git_folders, is_unfinished, real_path

HookRunner = Callable[[Workspace, str, str], process.Finished]

_NOBODY = {
    f"GIT_{role}_{part}": "crew" for role in ("AUTHOR", "COMMITTER") for part in ("NAME", "EMAIL")
}


def provision(
    workspace: Workspace,
    repos: Sequence[str],
    *,
    clones: Clones,
    settings: WorkspaceSettings,
    run_hook: HookRunner,
) -> None:
    """A worktree that is already finished is left as it is. Raises CrewError, undoing nothing."""
    for worktree in check_out(workspace, repos, clones=clones, settings=settings):
        worktree.finish(run_hook)


def check_out(
    workspace: Workspace, repos: Sequence[str], *, clones: Clones, settings: WorkspaceSettings
) -> list["NewWorktree"]:
    """The first half of `provision`. Returns the worktrees whose hooks are still to run."""
    for outer, inner in permutations(repos, 2):
        if inner.startswith(f"{outer}/"):
            raise CrewError(f"{inner} lies inside {outer}, so one workspace cannot hold both.")
    workspace.directory.mkdir(parents=True, exist_ok=True)
    worktrees = [NewWorktree(workspace, repo, clones, settings) for repo in dict.fromkeys(repos)]
    unfinished = [worktree for worktree in worktrees if not worktree.is_finished()]
    map_parallel(NewWorktree.check_out, unfinished)
    return unfinished


class NewWorktree:
    """Git holds it locked, with crew's reason, from its first moment until its hook has passed."""

    def __init__(
        self, workspace: Workspace, repo: str, clones: Clones, settings: WorkspaceSettings
    ) -> None:
        folders = git_folders(workspace, repo)
        untrusted.refuse_links(workspace.directory, repo)
        self.repo = repo
        self._workspace = workspace
        self._clones = clones
        self._settings = settings
        self._path = real_path(workspace, repo)
        self._common = folders.common
        self._private = folders.private
        self._clone = git.in_clone(folders.common, workspace.clone(repo))
        self._log = Log("workspace", taskId=workspace.task_id, repo=repo)
        self._is_fresh = False

    def is_finished(self) -> bool:
        return bool(self._private and self._path.is_dir() and not is_unfinished(self._private))

    def check_out(self) -> None:
        if self._private and not self._path.is_dir():
            self._clear_registration()
        self._is_fresh = not self._clones.has_branch(self.repo, self._workspace.branch)
        if self._private and (self._private / "index").exists():
            return
        start = self._clones.start_point(self.repo) if self._is_fresh else None
        with self._clones.turn(self.repo):
            if self._private:
                self._clear_registration()
            self._register(start)
            if start or not self._is_fresh:
                self._write_files()
        prepare.copy_submodules(self._git(), self._workspace, self.repo, self._is_fresh, self._log)

    def move_to(self, commit: str) -> None:
        """Detach it at a commit, as a worktree that is being restored once was."""
        self._git().run("checkout", "--quiet", "--no-recurse-submodules", "--detach", commit)

    def finish(self, run_hook: HookRunner) -> None:
        prepare.copy_included_files(self._workspace, self.repo)
        if command := prepare.hook_for(self._workspace, self.repo, self._settings):
            self._log.info("hook_started", f"preparing {self.repo}: {command}")
            finished = run_hook(self._workspace, self.repo, command)
            if not finished.ok:
                raise prepare.hook_failure(self.repo, command, finished)
        self.unlock()

    def unlock(self) -> None:
        assert self._private is not None
        (self._private / "locked").unlink(missing_ok=True)
        self._log.info("worktree_created", branch=self._workspace.branch)

    def _git(self) -> git.Git:
        assert self._private is not None
        trusting = git.in_new_worktree(self._common, self._private, self._path)
        return trusting if self._is_fresh else git.without_filters(trusting, self._common)

    def _clear_registration(self) -> None:
        """What git still has of a worktree that is gone, or was never fully checked out."""
        from groundcrew.workspace.remove import clear_worktree

        clear_worktree(self._workspace, self.repo)
        self._private = None

    def _register(self, start: str | None) -> None:
        branch = self._workspace.branch
        if self._path.exists() and not _is_vacant(self._path):
            raise CrewError(
                f"{self._path} is in the way: it is not a worktree of {self.repo}. Move it away."
            )
        git.refuse_linked_ref(self._common, f"refs/heads/{branch}")
        target: list[str | Path]
        if not self._is_fresh:
            target = [self._path, branch]
        elif start:
            target = ["--no-track", "-b", branch, self._path, start]
        else:
            target = ["--detach", self._path, self._empty_commit()]
        with git.clone_lock(self._common):
            options = ("--quiet", "--no-checkout", "--lock", "--reason", PREPARING)
            added = self._clone.attempt("worktree", "add", *options, *target)
        if not added.ok:
            in_use = "is already" in added.complaint
            fix = " Switch that checkout to another branch, then start the task again."
            raise CrewError(
                f"cannot make a worktree of {self.repo}: {git.why_failed(added)}.{fix * in_use}"
            )
        self._private = git_folders(self._workspace, self.repo).private
        if self._private is None:
            raise CrewError(f"{self._path} was changed while crew was making it. Try again.")
        if self._is_fresh and not start:
            self._git().run("symbolic-ref", "HEAD", f"refs/heads/{branch}")
            untrusted.delete(self._private / "logs")

    def _empty_commit(self) -> str:
        """Before 2.42, git adds no worktree without a commit. This one stays on no branch."""
        tree = self._clone.run("mktree").strip()
        return self._clone.with_variables(**_NOBODY).run("commit-tree", "-m", "-", tree).strip()

    def _write_files(self) -> None:
        command = ("read-tree", "-u", "--reset", "--no-recurse-submodules", "HEAD")
        timeout = self._settings.prepare_timeout_milliseconds / 1000
        written = self._git().attempt(*command, timeout=timeout)
        if not written.ok and "filter lfs failed" in written.complaint:
            problem = f"could not download the LFS files of {self.repo}, so it has their pointers"
            self._log.warn("lfs_unavailable", f"{problem}. Run `git lfs pull` in {self._path}.")
            offline = self._git().with_variables(GIT_LFS_SKIP_SMUDGE="1")
            written = offline.attempt(*command, timeout=timeout)
        if not written.ok:
            raise CrewError(f"cannot check out {self.repo}: {git.why_failed(written)}")


def _is_vacant(path: Path) -> bool:
    return os.path.isdir(path) and not files.names_in(path)
