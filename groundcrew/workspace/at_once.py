"""Observes many workspaces. Git is asked about each clone, and about a worktree only if it must."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation import untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import map_parallel
from groundcrew.git import index
from groundcrew.git.layout import TaskWorktree
from groundcrew.git.private import PrivateRepo
from groundcrew.workspace import observe
from groundcrew.workspace.branch_work import Branches, BranchWork
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.observe import Observed
from groundcrew.workspace.repos import git_folders

Asked = tuple[Workspace, str]


def observe_all(asked: Sequence[Asked], settings: GitSettings) -> list[Observed]:
    """The same as `observe.facts` says of each workspace and repo."""
    branches = Branches(asked, settings)
    # In one thread, since this waits for nothing.
    trees = {it: _tree_at_rest(*asked[it]) for it in range(len(asked))}
    found: dict[int, Observed] = {}
    for place, (workspace, repo) in enumerate(asked):
        work = branches.work_of(workspace, repo) if trees[place] else None
        if work and work.tree == trees[place]:
            found[place] = _of_clean(repo, workspace.branch, work)

    def alone(place: int) -> None:
        found[place] = observe.facts(*asked[place], settings, branches=branches)

    map_parallel(alone, [place for place in trees if place not in found])
    return [found[place] for place in trees]


def _tree_at_rest(workspace: Workspace, repo: str) -> str | None:
    """None unless it is on the task's branch, and is measured from the default branch."""
    if workspace.parent_in(repo) or not untrusted.is_folder(workspace.directory, repo):
        return None
    with suppress(CrewError, OSError):
        checkout = git_folders(workspace, repo)
        head = checkout.admin and untrusted.read_line(f"{checkout.admin}/HEAD")
        if head == f"ref: refs/heads/{workspace.branch}" and (folder := _with_index(checkout)):
            return index.tree_at_rest(checkout.worktree, folder)
    return None


def _with_index(checkout: TaskWorktree) -> Path | None:
    """The folder whose index counts. None if there is more to say of a confined agent's git."""
    private = PrivateRepo.of(checkout)
    if not (private and private.is_guarded):
        return checkout.admin
    agreed = private.agreed()
    if agreed.trouble or agreed.upstream or agreed.unconfirmed:
        return None
    return private.folder if agreed.users_stamp == private.users_stamp() else None


def _of_clean(repo: str, branch: str, work: BranchWork) -> Observed:
    seen = Observed(repo=repo, present=True, commits=[], dirty=[], changed=[], added=0, removed=0)
    seen.branch, seen.commits = git.readable(branch), work.commits
    seen.take(work.change)
    return seen
