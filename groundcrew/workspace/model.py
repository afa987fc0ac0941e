"""Where a task's work lives, and what comes of removing it."""

from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from groundcrew.config.model import Config
from groundcrew.foundation import names
from groundcrew.foundation.files import Stored

# Takes a worktree, what else may be read, and the filters' commands. Gives what goes before git.
FilterSandbox = Callable[[Path, Sequence[Path], Sequence[str]], tuple[str, ...]]


class Parent(msgspec.Struct, frozen=True):
    """The commit at which a chained task begins in one repo, and the branch that it is from."""

    repo: str
    commit: str
    branch: str


class Workspace(msgspec.Struct, frozen=True):
    task_id: str
    slug: str
    directory: Path
    branch: str
    base: Path
    # Where workspaces go today. One that was made under an earlier config may be elsewhere.
    worktree_directory: Path
    # Without one, no filter of the user's is run to find out whether a file has changed.
    filter_sandbox: FilterSandbox | None = None
    parents: tuple[Parent, ...] = ()
    # The repos that an agent added by itself.
    agents_repos: tuple[str, ...] = ()
    # Each repo whose work was merged, with the last commit that was taken; then with its parents'.
    merged: tuple[tuple[str, str], ...] = ()

    def parent_in(self, repo: str) -> Parent | None:
        return next((parent for parent in self.parents if parent.repo == repo), None)

    def worktree(self, repo: str) -> Path:
        return self.directory / repo

    def clone(self, repo: str) -> Path:
        return self.base / repo


class Removal(msgspec.Struct, frozen=True):
    existed: bool
    # What was saved, and how to get it back.
    summary: str | None = None


class RemovalPreview(Stored):
    refusal: str | None = None
    saves: str | None = None


def workspace_for(config: Config, task_id: str) -> Workspace:
    """Where a new run of the task would work."""
    slug, home = names.slug_of(task_id), config.worktree_directory
    branch = f"{config.settings.git.branch_prefix}/{slug}"
    return Workspace(task_id, slug, home / slug, branch, config.base_directory, home)
