"""The user's own default branch in one clone, which `crew merge` fast-forwards."""

from pathlib import Path

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation import untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.git import agents_repos, layout
from groundcrew.workspace import start_point
from groundcrew.workspace.merging.files import Files
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.repos import git_folders

# Where git notes the branch that it will return to, while HEAD is detached.
_SET_ASIDE = ("rebase-merge/head-name", "rebase-apply/head-name", "BISECT_START")


class Moved(CrewError):
    """The branch is no longer where it was seen."""


class DefaultBranch:
    """As it was when this was made. The caller has fetched it."""

    def __init__(self, workspace: Workspace, repo: str, settings: GitSettings) -> None:
        self._workspace, self._repo, self._settings = workspace, repo, settings
        self.common = git_folders(workspace, repo).common
        self._clone = git.in_clone(self.common, workspace.clone(repo))
        found = start_point.branches(self._clone, settings, ())
        if found.default is None:
            raise CrewError(f"cannot tell the default branch of {repo}. Set git.defaultBranch.")
        self.name, self._ref = found.default, f"refs/heads/{found.default}"
        self.local = found.commits.get(self._ref)
        self.remote = found.commits.get(start_point.tracking_ref(settings, self.name))
        self.has_remote = f"remote.{settings.remote}.url" in git.clone_config(self.common)
        self.tip = self._further_of_the_two()

    def require_movable(self, new: str) -> None:
        if new != self.local and (files := self._checkout()):
            files.require_movable(self.local, new)

    def require_unmoved(self) -> None:
        if self._now() != self.local:
            raise Moved(f"{self.name} of {self._repo} has moved meanwhile.")

    def advance(self, new: str) -> None:
        """Raises Moved, with nothing changed, if it is not where it was."""
        self._swap(self.local, new, f"crew merge {self._workspace.task_id}")
        if self.local is None and self.remote:
            upstream = start_point.tracking_ref(self._settings, self.name)
            self._clone.attempt("branch", f"--set-upstream-to={upstream}", self.name)

    def take_back(self, new: str) -> None:
        if self.local:
            self._swap(new, self.local, f"crew merge {self._workspace.task_id}: undone")

    def _swap(self, old: str | None, new: str, why: str) -> None:
        """The files go first. Else a crash would leave the undoing of the work staged."""
        if old == new:
            return
        agents_repos.refuse_linked_ref(self.common, self._ref)
        files = self._checkout()
        if files:
            files.move(old, new)
        swapped = self._clone.attempt("update-ref", "-m", why, self._ref, new, old or "")
        if swapped.ok:
            return
        now = self._now()
        if files:
            files.put_back(new, now)
        if now != old:
            raise Moved(f"{self.name} of {self._repo} has moved meanwhile.")
        raise git.GitError(f"cannot move {self.name} of {self._repo}: {git.why_failed(swapped)}")

    def _now(self) -> str | None:
        return self._clone.resolve(self._ref)[0]

    def _further_of_the_two(self) -> str | None:
        local, remote = self.local, self.remote
        if not (local and remote) or local == remote:
            return local or remote
        base = self._clone.attempt("merge-base", local, remote).stdout.decode().strip()
        if base in (local, remote):
            return remote if base == local else local
        theirs = f"{self._settings.remote}/{self.name}"
        raise CrewError(
            f"in {self._repo}, {self.name} and {theirs} each have commits that the other lacks. "
            f"Join them first, such as with `git rebase {theirs} {self.name}`."
        )

    def _checkout(self) -> Files | None:
        """The one that is on this branch, if any."""
        linked = {
            Path(path).resolve(): admin for admin, path in layout.registered_worktrees(self.common)
        }
        for admin in (self.common, *linked.values()):
            for name in _SET_ASIDE:
                if untrusted.read_line(admin / name) in (self._ref, self.name):
                    raise CrewError(
                        f"{self.name} of {self._repo} is being rebased or bisected. Finish that."
                    )
        listed = self._clone.run("worktree", "list", "--porcelain", "-z").split("\0\0")
        entries = [entry.split("\0") for entry in listed]
        on_it = [entry for entry in entries if f"branch {self._ref}" in entry]
        if not on_it:
            return None
        folder = Path(on_it[-1][0].removeprefix("worktree ")).resolve()
        own = self.common if on_it[-1] is entries[0] else linked.get(folder)
        if folder == self.common:  # git cannot say where the files of a separate git folder are
            folder = self._workspace.clone(self._repo).resolve()
        named = (layout.linked_folder(folder) or folder / ".git").resolve()
        is_agents = folder.is_relative_to(self._workspace.worktree_directory.resolve())
        if len(on_it) > 1 or named != own or is_agents:
            raise CrewError(
                f"{self.name} of {self._repo} is checked out in {folder}, which crew cannot "
                "update. Switch that to another branch, or run `git worktree prune` if it is gone."
            )
        return Files(self.common, named, folder, self._workspace.filter_sandbox)
