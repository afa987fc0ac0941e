"""What the branches of a clone's tasks have added, in three processes however many there are.

Nothing is kept from one look to the next.
"""

import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation import untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import Job, map_parallel
from groundcrew.workspace import start_point
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.repos import git_folders

MAX_COMMITS = 1000

DIFF_OPTIONS = ("--no-ext-diff", "--no-textconv", "--ignore-submodules=dirty")


class Commit(msgspec.Struct, frozen=True):
    sha: str
    subject: str


class Change(msgspec.Struct):
    paths: list[str] = []
    added: int = 0
    removed: int = 0

    def count(self, numstat_line: str) -> None:
        added, removed, path = numstat_line.split("\t", 2)
        self.paths.append(git.readable(path))
        if added.isdigit():
            self.added += int(added)
            self.removed += int(removed)


class BranchWork(msgspec.Struct):
    tip: str
    tree: str
    # Those that the start point lacks, newest first.
    commits: list[Commit] = []
    change: Change = msgspec.field(default_factory=Change)


class Branches:
    """Those of these workspaces and repos. Their clones are asked in the background."""

    def __init__(self, asked: Iterable[tuple[Workspace, str]], settings: GitSettings) -> None:
        by_clone = defaultdict(list)
        for workspace, repo in asked:
            by_clone[workspace.base, repo].append(workspace)

        def ask(key: tuple[Path, str]) -> dict[str, BranchWork]:
            workspaces, repo = by_clone[key], key[1]
            try:
                checkout = git_folders(workspaces[0], repo)
                clone = git.in_clone(checkout.common, checkout.clone)
                return _in_clone(clone, {it.branch for it in workspaces}, settings)
            except (CrewError, OSError):
                return {}  # One broken branch must not make the others unknown.

        self._asking = Job(lambda: dict(zip(by_clone, map_parallel(ask, by_clone), strict=True)))

    def work_of(self, workspace: Workspace, repo: str) -> BranchWork | None:
        """It holds only for as long as the worktree is at its `tip`."""
        work = self._asking.result().get((workspace.base, repo), {}).get(workspace.branch)
        if work and (paths := work.change.paths):
            is_alike = _has_same_attributes(workspace.clone(repo), workspace.worktree(repo), paths)
            return work if is_alike else None
        return work


def _in_clone(
    clone: git.Git, branches: Collection[str], settings: GitSettings
) -> dict[str, BranchWork]:
    """By branch. One that is not a plain line of commits is left out, to be asked about alone."""
    finding = Job(lambda: start_point.recent(clone, settings))
    found = _tips(clone, branches)
    if (start := finding.result()) is None:
        return {}
    graph = _beyond(clone, {it.tip for it in found.values()} - {start}, start)
    forks = {}
    for branch, work in list(found.items()):
        at = work.tip
        while at in graph and len(graph[at][1]) == 1 and len(work.commits) < MAX_COMMITS:
            commit, (at,) = graph[at]
            work.commits.append(commit)
        if at in graph:
            del found[branch]
        elif work.commits:
            forks[work.tip] = at
    changes = dict(_changes(clone, forks))
    for work in found.values():
        work.change = changes[work.tip] if work.commits else work.change
    return found


def _has_same_attributes(clone: Path, worktree: Path, paths: Iterable[str]) -> bool:
    """They say which files have lines, and git has read those of the user's own checkout."""
    folders = {""}
    for folder in paths:
        while (folder := os.path.dirname(folder)) not in folders:
            folders.add(folder)
    files = (f"{folder}/.gitattributes" for folder in folders)
    return all(
        untrusted.read(f"{clone}/{it}") == untrusted.read(f"{worktree}/{it}") for it in files
    )


def _tips(clone: git.Git, branches: Collection[str]) -> dict[str, BranchWork]:
    prefixes = {f"refs/heads/{branch.rpartition('/')[0] or branch}" for branch in branches}
    line_format = "--format=%(refname:lstrip=2) %(objectname) %(tree)"
    lines = clone.run("for-each-ref", line_format, *prefixes).split("\n")[:-1]
    rows = (line.split(" ") for line in lines)
    return {branch: BranchWork(tip, tree) for branch, tip, tree in rows if branch in branches}


def _beyond(clone: git.Git, tips: set[str], start: str) -> dict[str, tuple[Commit, list[str]]]:
    """Each commit with its parents."""
    if not tips:
        return {}
    options = ("--no-commit-header", "--format=%H %P%x09%s", "--encoding=UTF-8", "--stdin")
    asked = "".join(f"{revision}\n" for revision in (*tips, f"^{start}")).encode()
    graph = {}
    for line in git.readable(clone.run("rev-list", *options, stdin=asked)).split("\n")[:-1]:
        ids, _, subject = line.partition("\t")
        sha, *parents = ids.split()
        graph[sha] = Commit(sha, subject), parents
    return graph


def _changes(clone: git.Git, forks: Mapping[str, str]) -> Iterator[tuple[str, Change]]:
    if not forks:
        return
    options = ("--stdin", "--always", "-r", "-z", "--numstat", *DIFF_OPTIONS)
    asked = "".join(f"{tip} {fork}\n" for tip, fork in forks.items()).encode()
    change = Change()
    for field in clone.run("diff-tree", *options, stdin=asked).split("\0")[:-1]:
        if field in forks:
            yield field, (change := Change())
        else:
            change.count(field)
