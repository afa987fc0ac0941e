"""Observes many workspaces. Git is asked about each clone, and about a worktree only if it must."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation import untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import map_parallel
from groundcrew.git import index, private
from groundcrew.git.index import AtRest
from groundcrew.git.layout import TaskWorktree
from groundcrew.git.private import PrivateRepo
from groundcrew.workspace import observe
from groundcrew.workspace.branch_work import Branches, BranchWork
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.observe import Observed
from groundcrew.workspace.repos import git_folders

Asked = tuple[Workspace, str]

_AGENTS_RULES = f"{private.REPOSITORY}/info/exclude"
_WORTH_A_SAMPLE = 3


def observe_all(asked: Sequence[Asked], settings: GitSettings) -> list[Observed]:
    """The same as `observe.facts` says of each workspace and repo."""
    branches = Branches(asked, settings)
    # In one thread, since this waits for nothing.
    resting = {place: found for place, it in enumerate(asked) if (found := _at_rest(*it))}
    seen: dict[int, Observed] = {}
    for place in _with_nothing_new(asked, resting):
        workspace, repo = asked[place]
        work = branches.work_of(workspace, repo)
        if work and work.tree == resting[place].tree:
            seen[place] = _of_clean(repo, workspace.branch, work)

    def alone(place: int) -> None:
        seen[place] = observe.facts(*asked[place], settings, branches=branches)

    places = range(len(asked))
    map_parallel(alone, [place for place in places if place not in seen])
    return [seen[place] for place in places]


def _with_nothing_new(asked: Sequence[Asked], resting: Mapping[int, AtRest]) -> list[int]:
    """Worktrees under the same rules ignore the same names, so git is asked about one of them."""
    alike = defaultdict(list)
    for place, found in resting.items():
        if found.others:
            workspace, repo = asked[place]
            own_rules = private.home_of(workspace.directory, repo) / _AGENTS_RULES
            alike[workspace.base, repo, found.ignore_files, untrusted.read(own_rules)].append(place)

    def only_ignored(places: list[int]) -> list[int]:
        fullest = max(places, key=lambda place: len(resting[place].others))
        with suppress(CrewError, OSError):
            sample = observe.with_ignored(*asked[fullest])
            # Else its rules may have been edited a moment ago.
            if _at_rest(*asked[fullest]) == resting[fullest]:
                return [it for it in places if resting[it].others.issubset(sample.ignored)]
        return []

    groups = map_parallel(only_ignored, [it for it in alike.values() if len(it) >= _WORTH_A_SAMPLE])
    bare = [place for place, found in resting.items() if not found.others]
    return bare + [place for group in groups for place in group]


def _at_rest(workspace: Workspace, repo: str) -> AtRest | None:
    """None unless it is on the task's branch, and is measured from the default branch."""
    if workspace.parent_in(repo) or not untrusted.is_folder(workspace.directory, repo):
        return None
    with suppress(CrewError, OSError):
        checkout = git_folders(workspace, repo)
        head = checkout.admin and untrusted.read_line(f"{checkout.admin}/HEAD")
        if head == f"ref: refs/heads/{workspace.branch}" and (folder := _with_index(checkout)):
            return index.at_rest(checkout.worktree, folder)
    return None


def _with_index(checkout: TaskWorktree) -> Path | None:
    """The folder whose index counts. None if there is more to say of a confined agent's git."""
    own = PrivateRepo.of(checkout)
    if own is None:
        return checkout.admin
    agreed = own.agreed()
    if not own.is_guarded or agreed.trouble or agreed.upstream or agreed.unconfirmed:
        return None
    return own.folder if agreed.users_stamp == own.users_stamp() else None


def _of_clean(repo: str, branch: str, work: BranchWork) -> Observed:
    seen = Observed(repo=repo, present=True, commits=[], dirty=[], changed=[], added=0, removed=0)
    seen.branch, seen.commits = git.readable(branch), work.commits
    seen.take(work.change)
    return seen
