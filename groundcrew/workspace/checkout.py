"""Checks a worktree out where no confined agent can write, and then moves it into place.

During `crew repo add` the agent is at work, and could swap any file under git's hands. The move
also means that a worktree is there whole, or not at all.
"""

import os
from itertools import count
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import names, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.git import agents_repos, layout
from groundcrew.workspace import filtered, marker, repos, submodules
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import Workspace

_DRAFT = "groundcrew-new-worktree"
# With any of these, git puts more into a new worktree's folder, or other permissions.
_SPECIAL_SETTINGS = ("extensions.", "core.sparsecheckout", "core.sharedrepository")


class NewWorktree:
    def __init__(self, workspace: Workspace, repo: str, common: Path, timeout: float) -> None:
        self._workspace = workspace
        self._repo = repo
        self._common = common
        self._timeout = timeout
        self._clone = git.in_clone(common, workspace.clone(repo))
        self._staged = repos.real_path(workspace, f"{marker.STAGING}/{repo}")
        self._final = repos.real_path(workspace, repo)
        self._log = Log("workspace", taskId=workspace.task_id, repo=repo)

    def make(self, clones: Clones) -> None:
        """It stays locked, with crew's reason, until it has been prepared."""
        if self._final.exists() and (self._final.is_file() or os.listdir(self._final)):
            raise self._in_the_way()
        untrusted.refuse_links(self._workspace.directory, f"{marker.STAGING}/{self._repo}")
        if self._staged.exists():
            untrusted.delete(self._staged)
        is_reused = clones.has_branch(self._repo, self._workspace.branch)
        parent = self._workspace.parent_in(self._repo)
        start = None
        if not is_reused:
            start = parent.commit if parent else clones.start_point(self._repo)
        is_agents = is_reused or parent is not None
        with clones.turn(self._repo):
            agents_repos.refuse_linked_ref(self._common, f"refs/heads/{self._workspace.branch}")
            if start and _is_ordinary(self._common):
                admin = self._register_directly(start)
            else:
                admin = self._register(start, is_reused)
            agents_repos.lend_keys(self._common, admin)
            worktree = agents_repos.in_new_worktree(self._common, admin, self._staged)
            if is_agents:
                worktree = agents_repos.without_filters(worktree, self._common)
            if start or is_reused:
                self._write_files(worktree)
                if is_agents:
                    filtered.smudge(worktree, self._common, self._workspace.filter_sandbox)
                filtered.vouch_for_checkout(admin)
            else:
                worktree.run("symbolic-ref", "HEAD", f"refs/heads/{self._workspace.branch}")
                untrusted.delete(admin / "logs")
        self._add_submodules(worktree, admin, clones, is_agents)
        self._move_into_place(admin)

    def _register_directly(self, start: str) -> Path:
        """What `git worktree add -b` does, as gitrepository-layout(5) has it, but in one process
        instead of three, and without keeping the clone's other tasks waiting."""
        branch, folders = self._workspace.branch, self._common / "worktrees"
        self._clone.run("branch", "--quiet", "--no-track", branch, start)
        contents = {
            "HEAD": f"ref: refs/heads/{branch}",
            "commondir": "../..",
            "gitdir": f"{self._staged}/.git",
            "locked": repos.PREPARING,
        }
        draft, stem = self._common / _DRAFT, names.slug_of(self._staged.name) or "worktree"
        with git.clone_lock(self._common):
            draft.mkdir(exist_ok=True)
            for name, line in contents.items():
                (draft / name).write_bytes(os.fsencode(f"{line}\n"))
            folders.mkdir(exist_ok=True)
            taken = {name.lower() for name in os.listdir(folders)}
            choices = (f"{stem}{number or ''}" for number in count())
            admin = draft.rename(folders / next(name for name in choices if name not in taken))
        self._staged.mkdir(parents=True)
        (self._staged / ".git").write_bytes(os.fsencode(f"gitdir: {admin}\n"))
        return admin

    def _register(self, start: str | None, is_reused: bool) -> Path:
        branch = self._workspace.branch
        target: list[str | Path]
        if is_reused:
            target = [self._staged, branch]
        elif start:
            target = ["--no-track", "-b", branch, self._staged, start]
        else:
            target = ["--detach", self._staged, self._empty_commit()]
        options = ("--quiet", "--no-checkout", "--lock", "--reason", repos.PREPARING)
        with git.clone_lock(self._common):
            added = self._clone.attempt("worktree", "add", *options, *target)
        admin = layout.linked_folder(self._staged)
        if not (added.ok and admin):
            in_use = "is already" in added.complaint
            fix = " Switch that checkout to another branch, then try again." if in_use else ""
            raise CrewError(
                f"cannot make a worktree of {self._repo}: {git.why_failed(added)}.{fix}"
            )
        return admin

    def _empty_commit(self) -> str:
        """Before 2.42, git adds no worktree without a commit. This one ends up on no branch."""
        tree = self._clone.run("mktree").strip()
        return self._clone.with_variables(**git.AS_CREW).run("commit-tree", "-m", "-", tree).strip()

    def _write_files(self, worktree: git.Git) -> None:
        command = ("read-tree", "-u", "--reset", "--no-recurse-submodules", "HEAD")
        written = worktree.attempt(*command, timeout=self._timeout)
        if not written.ok and "filter lfs failed" in written.complaint:
            problem = f"could not download the LFS files of {self._repo}, so it has their pointers"
            self._log.warn("lfs_unavailable", f"{problem}. Run `git lfs pull` in {self._final}.")
            offline = worktree.with_variables(GIT_LFS_SKIP_SMUDGE="1")
            written = offline.attempt(*command, timeout=self._timeout)
        if not written.ok:
            raise CrewError(f"cannot check out {self._repo}: {git.why_failed(written)}")

    def _add_submodules(
        self, worktree: git.Git, admin: Path, clones: Clones, is_agents: bool
    ) -> None:
        """Those that the user has set up in the clone, and no others."""
        listing = untrusted.read(self._staged / ".gitmodules")
        if not listing:
            return
        if is_agents and not self._is_users(listing, clones):
            # The host would fetch from wherever an agent said, with the user's credentials.
            problem = f"the task's branch has changed .gitmodules in {self._repo}"
            self._log.warn("submodules_skipped", f"{problem}, so no submodule is checked out")
            return
        self._log.info("submodules_started", f"checking out the submodules of {self._repo}")
        # Without GIT_DIR and the like, which would reach each submodule's own git.
        plain = git.Git(self._staged, {}, worktree.settings, self._common)
        updated = submodules.check_out(plain, admin, self._timeout)
        if not updated.ok:
            problem = f"could not check out the submodules of {self._repo}"
            self._log.warn("submodules_failed", f"{problem}: {git.why_failed(updated)}")
        for path in submodules.commits_by_path(plain):
            self._relink_submodule(path)

    def _is_users(self, listing: bytes, clones: Clones) -> bool:
        """As in the clone, or on the default branch, which the clone's files may be far behind."""
        if listing == untrusted.read(self._clone.cwd / ".gitmodules"):
            return True
        tip = clones.last_start_point(self._repo)
        return (
            bool(tip)
            and listing == self._clone.attempt("cat-file", "blob", f"{tip}:.gitmodules").stdout
        )

    def _relink_submodule(self, path: str) -> None:
        """Git joins a submodule and its git folder by relative paths, which a move would break."""
        if linked := layout.linked_folder(self._staged / path):
            folder = linked.resolve()
            (self._staged / path / ".git").write_bytes(os.fsencode(f"gitdir: {folder}\n"))
            config = ("config", "--file", folder / "config")
            self._clone.run(*config, "core.worktree", self._final / path)

    def _move_into_place(self, admin: Path) -> None:
        untrusted.write(admin, "gitdir", os.fsencode(f"{self._final}/.git\n"), mode=0o666)
        try:
            untrusted.move(self._workspace.directory, f"{marker.STAGING}/{self._repo}", self._repo)
        except OSError:
            untrusted.write(admin, "gitdir", os.fsencode(f"{self._staged}/.git\n"), mode=0o666)
            raise self._in_the_way() from None

    def _in_the_way(self) -> CrewError:
        problem = f"{self._final} is in the way: it is not a worktree of {self._repo}"
        return CrewError(f"{problem}. Move it away.")


def _is_ordinary(common: Path) -> bool:
    return not any(key.startswith(_SPECIAL_SETTINGS) for key in git.clone_config(common))
