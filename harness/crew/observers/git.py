"""Worktrees, branches and commits, as git reports them."""

import os
from pathlib import Path

from ...world.host import Host
from ..contract import Places


class Git:
    def __init__(self, host: Host, places: Places) -> None:
        self._host = host
        self._places = places

    def ask(self, folder: Path, *args: str) -> list[str]:
        """The lines of git's answer; none if it has no answer. Never takes the index's lock."""
        done = self._host.run("git", "--no-optional-locks", "-C", folder, *args, check=False)
        return done.stdout.splitlines() if done.returncode == 0 else []

    def clones(self) -> list[str]:
        base = self._places.base
        folders = [*base.glob("*/.git"), *base.glob("*/*/.git")]
        return sorted(str(git.parent.relative_to(base)) for git in folders if git.is_dir())

    def worktrees(self, repo: str) -> dict[Path, str | None]:
        """The clone's linked worktrees, each with its branch."""
        found: dict[Path, str | None] = {}
        for line in self.ask(self._places.clone(repo), "worktree", "list", "--porcelain"):
            key, _, value = line.partition(" ")
            if key == "worktree":
                path = Path(os.path.realpath(value))
                found[path] = None
            elif key == "branch":
                found[path] = value.removeprefix("refs/heads/")
        linked = list(found)[1:]  # git lists the clone itself first
        return {path: found[path] for path in linked}

    def require_readable(self, *repos: str) -> None:
        """git finds nothing in a clone that is missing or broken, which shows no absence."""
        for repo in repos or self.clones():
            readable = self.ask(self._places.clone(repo), "rev-parse", "--git-dir")
            seen = f"git reads none there; the clones are {self.clones()}"
            self._host.expect.now(f"a clone at {self._places.clone(repo)}", seen, readable)

    def worktrees_of(self, task: str) -> dict[str, str | None]:
        """What git has registered in the task's workspace: the place within it, and the branch."""
        workspace = self._places.workspace(task).resolve()
        return {
            str(path.relative_to(workspace)): branch if path.exists() else "(folder missing)"
            for repo in self.clones()
            for path, branch in self.worktrees(repo).items()
            if path.is_relative_to(workspace)
        }

    def branches(self, repo: str) -> list[str]:
        clone = self._places.clone(repo)
        return self.ask(clone, "for-each-ref", "--format=%(refname:lstrip=2)", "refs/heads")

    def clones_with_branch_of(self, task: str) -> list[str]:
        return [r for r in self.clones() if self._places.branch(task) in self.branches(r)]

    def subjects(self, folder: Path, revisions: str = "HEAD") -> list[str]:
        """Newest first."""
        return self.ask(folder, "log", "--format=%s", revisions, "--")

    def commit(self, folder: Path, revision: str = "HEAD") -> str | None:
        return next(iter(self.ask(folder, "rev-parse", "--verify", revision)), None)

    def dirt(self, folder: Path) -> list[str]:
        lines = self.ask(folder, "status", "--porcelain", "--untracked-files=all")
        return [line[3:] for line in lines]
