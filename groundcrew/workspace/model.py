"""Where a task's work lives."""

from pathlib import Path

import msgspec

from groundcrew.config.model import Config
from groundcrew.foundation import names


class Workspace(msgspec.Struct, frozen=True):
    task_id: str
    slug: str
    directory: Path
    branch: str
    base: Path
    # Where workspaces go today. One that was made under an earlier config may be elsewhere.
    worktree_directory: Path

    def worktree(self, repo: str) -> Path:
        return self.directory / repo

    def clone(self, repo: str) -> Path:
        return self.base / repo


def workspace_for(
    config: Config,
    task_id: str,
    *,
    directory: Path | None = None,
    branch: str | None = None,
    base: Path | None = None,
) -> Workspace:
    """The overrides come from the run's record, never from the marker, which an agent can write."""
    slug = names.slug_of(task_id)
    worktree_directory = config.worktree_directory
    return Workspace(
        task_id=task_id,
        slug=slug,
        directory=directory or worktree_directory / slug,
        branch=branch or names.branch_name(config.settings.git.branch_prefix, slug),
        base=base or config.base_directory,
        worktree_directory=worktree_directory,
    )
