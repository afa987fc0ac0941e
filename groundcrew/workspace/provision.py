"""Makes a task's worktrees, or finishes making them after a crash."""

from collections.abc import Callable, Container, Sequence
from itertools import compress
from pathlib import Path

import msgspec

from groundcrew.config.model import WorkspaceSettings
from groundcrew.foundation import process, reserve, untrusted
from groundcrew.foundation.errors import CrewError, blaming
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import map_parallel
from groundcrew.git import agents_repos
from groundcrew.workspace import hook_files, prepare, room
from groundcrew.workspace.checkout import NewWorktree
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.repos import git_folders, is_unfinished, nesting_problem


class Provisioner(msgspec.Struct, frozen=True):
    workspace: Workspace
    clones: Clones
    settings: WorkspaceSettings
    run_hook: Callable[[str, str], process.Finished]  # takes a repo and a command
    hook_output: Path | None = None  # where that of a hook that fails is kept

    def provision(self, repos: Sequence[str]) -> None:
        """A worktree that is already finished is left as it is. An error undoes nothing."""
        for repo in self.check_out(repos):
            with blaming(repo):
                self.prepare(repo)
            self.mark_finished(repo)

    def check_out(self, repos: Sequence[str]) -> list[str]:
        """Returns the repos whose worktrees are still to be prepared."""
        if problem := nesting_problem(repos):
            raise CrewError(f"{problem}.")
        self.workspace.directory.mkdir(parents=True, exist_ok=True)
        reserve.keep(reserve.in_state())
        wanted = list(dict.fromkeys(repos))
        unprepared = map_parallel(self._check_out_one, wanted)
        return list(compress(wanted, unprepared))

    def prepare(self, repo: str, restored: Container[str] = ()) -> None:
        """The files that were `restored` to the worktree are work, and not of its making."""
        has_copies = self.copy_local_files(repo)
        common = git_folders(self.workspace, repo).common
        finished = None
        hook = prepare.hook_for(self.workspace, repo, self.settings)
        if command := hook and hook.command:
            message = f"{self.workspace.task_id}: preparing {repo}: {command}"
            self._log(repo).info("hook_started", message)
            finished = self.run_hook(repo, command)
        if command or has_copies or agents_repos.untrusted_filters(common):
            prepare.note_what_was_made(self.workspace, repo, restored)
        if command and finished and not finished.ok:
            raise prepare.hook_failure(repo, command, finished, self.hook_output)

    def copy_local_files(self, repo: str) -> bool:
        """Says whether there may have been any."""
        is_withheld = prepare.withholds_included_files(self.workspace, repo, self.settings)
        has_copies = not is_withheld and prepare.copy_included_files(self.workspace, repo)
        common = git_folders(self.workspace, repo).common
        return hook_files.copy(self.workspace, repo, common) or has_copies

    def mark_finished(self, repo: str) -> None:
        """Lifts the lock that git has held on the worktree since its first moment."""
        if admin := git_folders(self.workspace, repo).admin:
            (admin / "locked").unlink(missing_ok=True)
            room.keep_for(admin)
        self._log(repo).info("worktree_created")

    def _check_out_one(self, repo: str) -> bool:
        """Says whether it is still to be prepared."""
        folders = git_folders(self.workspace, repo, self.clones.registered_worktrees)
        untrusted.refuse_links(self.workspace.directory, repo)
        if folders.admin and folders.worktree.is_dir():
            return is_unfinished(folders.admin)
        if folders.admin:
            # Its folder was deleted, or a crash came before it was in place.
            from groundcrew.workspace.remove import clear_worktree

            clear_worktree(self.workspace, repo)
        timeout = self.settings.prepare_timeout_milliseconds / 1000
        with blaming(repo):
            NewWorktree(self.workspace, repo, folders.common, timeout).make(self.clones)
        return True

    def _log(self, repo: str) -> Log:
        return Log("workspace", taskId=self.workspace.task_id, repo=repo)
