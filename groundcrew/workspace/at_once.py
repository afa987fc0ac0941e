"""Observes many workspaces. Git is asked about each clone, and about a worktree only if it must."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation import untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import Job, map_parallel
from groundcrew.git import index
from groundcrew.git.layout import TaskWorktree
from groundcrew.git.private import Agreed, PrivateRepo
from groundcrew.workspace import branch_work, observe
from groundcrew.workspace.branch_work import BranchWork
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.observe import Observed
from groundcrew.workspace.repos import git_folders

Asked = tuple[Workspace, str]


def observe_all(asked: Sequence[Asked], settings: GitSettings) -> list[Observed]:
    """The same as `observe.facts` says of each workspace and repo."""
    checkouts = [_checkout(*it) for it in asked]
    asking = Job(lambda: _work_by_clone([it for it in checkouts if it], settings))

    def work_in(checkout: TaskWorktree | None) -> BranchWork | None:
        return asking.result()[checkout.common].get(checkout.branch) if checkout else None

    # In one thread, since this waits for nothing.
    trees = [checkout and _tree_at_rest(checkout) for checkout in checkouts]
    found: dict[int, Observed] = {}
    for place, ((workspace, repo), tree) in enumerate(zip(asked, trees, strict=True)):
        if tree and (work := work_in(checkouts[place])) and work.tree == tree:
            found[place] = _of_clean(repo, workspace.branch, work)

    def alone(place: int) -> None:
        work = partial(work_in, checkouts[place])
        found[place] = observe.facts(*asked[place], settings, branch_work=work)

    map_parallel(alone, [place for place in range(len(asked)) if place not in found])
    asking.wait()
    return [found[place] for place in range(len(asked))]


def _checkout(workspace: Workspace, repo: str) -> TaskWorktree | None:
    """None unless it is there, and is measured from the default branch."""
    with suppress(CrewError, OSError):
        if untrusted.is_folder(workspace.directory, repo) and not workspace.parent_in(repo):
            return git_folders(workspace, repo)
    return None


def _work_by_clone(
    checkouts: list[TaskWorktree], settings: GitSettings
) -> dict[Path, dict[str, BranchWork]]:
    by_clone = defaultdict(list)
    for checkout in checkouts:
        by_clone[checkout.common].append(checkout)

    def ask(common: Path) -> dict[str, BranchWork]:
        clone = git.in_clone(common, by_clone[common][0].clone)
        try:
            return branch_work.of(clone, {it.branch for it in by_clone[common]}, settings)
        except (CrewError, OSError):
            return {}  # One broken branch must not make the others unknown.

    return dict(zip(by_clone, map_parallel(ask, by_clone), strict=True))


def _tree_at_rest(checkout: TaskWorktree) -> str | None:
    """None unless it is on the task's branch, on both sides of a sandbox."""
    folder, ref = checkout.admin, f"refs/heads/{checkout.branch}"
    if folder is None or untrusted.read_line(f"{folder}/HEAD") != f"ref: {ref}":
        return None
    if (private := PrivateRepo.of(checkout)) and private.is_guarded:
        agreed, folder = private.agreed(), private.folder
        if not _is_plain(agreed) or agreed.users_stamp != private.users_stamp():
            return None
    return index.tree_at_rest(checkout.worktree, folder)


def _is_plain(agreed: Agreed) -> bool:
    return not (agreed.trouble or agreed.upstream or agreed.unconfirmed)


def _of_clean(repo: str, branch: str, work: BranchWork) -> Observed:
    seen = Observed(repo=repo, present=True, commits=[], dirty=[], changed=[], added=0, removed=0)
    seen.branch, seen.commits = git.readable(branch), work.commits
    seen.take(work.change)
    return seen
