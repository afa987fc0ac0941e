"""What is really in a workspace. Looking takes no lock and writes nothing there."""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from groundcrew import git
from groundcrew.config.model import Config, GitSettings
from groundcrew.foundation import files, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.files import Stored
from groundcrew.foundation.parallel import Job, map_parallel
from groundcrew.foundation.text import some_of
from groundcrew.git import agents_repos
from groundcrew.git.private import Agreed, PrivateRepo
from groundcrew.workspace import dirt, marker, start_point
from groundcrew.workspace.branch_work import DIFF_OPTIONS, MAX_COMMITS, Branches, Change, Commit
from groundcrew.workspace.dirt import GitFolders
from groundcrew.workspace.marker import Marker
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.repos import git_folders, is_cloned, name_problem, real_path

_FILES_NAMED = 20
_DIFF = ("diff-index", *DIFF_OPTIONS)
_UNCONFIRMED = (
    "crew could not fetch what the agent pulled, so some of these commits may be other people's. "
    "Run `git fetch {remote}` in your clone"
)


class Observed(Stored, kw_only=True):
    """What git says of one worktree."""

    repo: str
    present: bool
    # Why the rest could not be found out. Such a worktree is not known to be clean.
    unknown: str | None = None
    # None on a detached HEAD.
    branch: str | None = None
    # Those that the default branch and a parent task lack, newest first.
    commits: list[Commit]
    dirty: list[str]
    # Against the start point, committed or not. A new file's lines count once git tracks it.
    changed: list[str]
    added: int
    removed: int
    # Why a confined agent's git and the clone do not stand at the same commits.
    unsynced: str | None = None

    def take(self, change: Change) -> None:
        self.changed = sorted({*self.dirty, *change.paths})
        self.added, self.removed = change.added, change.removed


class Dirty(CrewError):
    """Uncommitted changes, or a worktree that could not be checked."""

    def __init__(self, paths: Sequence[str], problems: Sequence[str], advice: str = "") -> None:
        self.paths = [git.readable(path) for path in paths]
        named = some_of(self.paths, _FILES_NAMED)
        reasons = [f"the workspace is dirty: {named}"] if paths else []
        reasons += [f"the workspace may be dirty: {git.readable(why)}" for why in problems]
        super().__init__("; ".join(reason.rstrip(".") for reason in reasons) + f".{advice}")


def observe(
    workspace: Workspace,
    repos: Sequence[str],
    git_settings: GitSettings,
    searched: Mapping[str, dirt.Dirt] = {},
    branches: Branches | None = None,
) -> list[Observed]:
    """The files of a repo that has just been `searched` are not gone through again."""
    return map_parallel(
        lambda it: facts(workspace, it, git_settings, searched.get(it), branches), repos
    )


def ask_ahead(workspace: Workspace, repos: Sequence[str], settings: GitSettings) -> None:
    """Starts on what a look will want of each clone. Any failure is for that look to report."""

    def ask(repo: str) -> None:
        _start_point(workspace, repo, git_folders(workspace, repo).common, settings)

    for repo in repos:
        Job(partial(ask, repo))


def diff(workspace: Workspace, repo: str, git_settings: GitSettings) -> str:
    """Everything since the start point, with the new files that git does not track."""
    with _looking_at(workspace, repo) as (worktree, folders, agreed):
        start = _start_point(workspace, repo, folders.common, git_settings)
        start = _past(worktree, start, _others_work(workspace, repo, worktree, agreed))
        cleared = dirt.glance(worktree, folders).cleared
        patch = _compare(worktree, start, cleared, "--patch", "--find-renames")
        untracked = worktree.fields("ls-files", "-z", "--others", "--exclude-standard")
        patch += _as_new_files(worktree, [path for path in untracked if not path.endswith("/")])
    nested = (f"# untracked repo: {path!r}\n" for path in untracked if path.endswith("/"))
    return git.readable(patch + "".join(nested))


def _as_new_files(worktree: git.Git, paths: list[str]) -> str:
    """By way of an index that only names them, so that git reads each and stores none."""
    if not paths:
        return ""
    blob, tree = (
        worktree.run("hash-object", "-t", it, os.devnull).strip() for it in ("blob", "tree")
    )
    entries = git.joined([f"100644 {blob}\t{path}" for path in paths])
    with agents_repos.scratch_folder() as scratch:
        apart = worktree.with_variables(GIT_INDEX_FILE=str(scratch / "index"))
        apart = apart.with_settings("core.splitIndex=false", "core.sparseCheckout=false")
        apart.run("update-index", "-z", "--index-info", stdin=entries)
        return apart.run(*_DIFF, "--patch", tree, "--")


def is_own_work(workspace: Workspace, repo: str, commit: str, settings: GitSettings) -> bool:
    """Whether it is more than the task began with or has pulled."""
    checkout = git_folders(workspace, repo)
    clone, private = git.in_clone(checkout.common, checkout.clone), PrivateRepo.of(checkout)
    start = _start_point(workspace, repo, checkout.common, settings)
    others = _others_work(workspace, repo, clone, private.agreed() if private else Agreed())
    given = filter(None, [start, *others])
    return not any(commit == tip or clone.contains(tip, commit) for tip in given)


def with_ignored(workspace: Workspace, repo: str) -> dirt.Dirt:
    with _looking_at(workspace, repo) as (worktree, folders, _):
        return dirt.search(worktree, folders, ignored=True)


def require_clean(workspace: Workspace, repos: Sequence[str]) -> None:
    def check(repo: str) -> tuple[list[str], list[str]]:
        if not os.path.lexists(workspace.worktree(repo)):
            return [], []
        try:
            with _looking_at(workspace, repo) as (worktree, folders, agreed):
                changed = dirt.search(worktree, folders).changed
        except (CrewError, OSError) as error:
            return [], [str(error)]
        # Files that the agent has committed look changed until the commit is in the clone.
        why = [agreed.trouble] if changed and agreed.trouble else []
        return [f"{repo}/{path}" for path in changed], why

    results = map_parallel(check, repos)
    paths = [path for changed, _ in results for path in changed]
    problems = [problem for _, found in results for problem in found]
    if paths or problems:
        raise Dirty(paths, problems)


def find_workspaces(config: Config) -> list[tuple[Path, Marker | None]]:
    home = config.worktree_directory
    folders = [home / name for name in files.names_in(home) if untrusted.is_folder(home, name)]
    return [(folder, marker.read(folder)) for folder in folders]


def repos_in(workspace: Workspace) -> list[str]:
    """The folders in a workspace that are named like a clone, whatever its marker says."""
    found = []
    folders = [""] if untrusted.is_folder(workspace.directory.parent, workspace.slug) else []
    while folders:
        folder = folders.pop()
        for path in (folder + name for name in files.names_in(workspace.directory / folder)):
            if name_problem(path) or not untrusted.is_folder(workspace.directory, path):
                continue
            if is_cloned(workspace.base, path):
                found.append(path)
            elif workspace.clone(path).is_dir():
                folders.append(f"{path}/")
    return sorted(found)


@contextmanager
def _looking_at(workspace: Workspace, repo: str) -> Iterator[tuple[git.Git, GitFolders, Agreed]]:
    checkout = git_folders(workspace, repo)
    if checkout.admin is None or not untrusted.is_folder(workspace.directory, repo):
        raise CrewError(f"{workspace.worktree(repo)} is not a worktree that git knows.")
    common, admin, private = checkout.common, checkout.admin, PrivateRepo.of(checkout)
    agreed = private.agreed() if private and private.is_guarded else Agreed()
    with agents_repos.in_worktree(common, admin, real_path(workspace, repo), private) as worktree:
        yield worktree, GitFolders.of(common, admin, private, workspace.filter_sandbox), agreed


def facts(
    workspace: Workspace,
    repo: str,
    settings: GitSettings,
    searched: dirt.Dirt | None = None,
    branches: Branches | None = None,
) -> Observed:
    present = os.path.lexists(workspace.worktree(repo))
    seen = Observed(
        repo=repo, present=present, commits=[], dirty=[], changed=[], added=0, removed=0
    )
    if not seen.present:
        return seen
    try:
        with _looking_at(workspace, repo) as (worktree, folders, agreed):
            found = searched or dirt.look(worktree, folders)
            start = _start_point(workspace, repo, folders.common, settings)
            others = _others_work(workspace, repo, worktree, agreed)
            not_its_own = [*filter(None, [start]), *others]
            start = _past(worktree, start, others)
            seen.unsynced = agreed.trouble
            if agreed.agent_on and (found.head, found.branch) == (agreed.head, None):
                # The clone lacks the agent's own branches, so outside HEAD is detached.
                found.branch = agreed.agent_on.removeprefix("refs/heads/")
            work = branches.work_of(workspace, repo) if branches and not others else None
            work = work if work and work.tip == found.head else None
            if found.head and found.head != start:
                seen.commits = work.commits if work else _commits(worktree, found.head, not_its_own)
            if any(commit.sha == agreed.unconfirmed for commit in seen.commits):
                seen.unsynced = seen.unsynced or _UNCONFIRMED.format(remote=settings.remote)
            seen.branch = found.branch and git.readable(found.branch)
            seen.dirty = [git.readable(path) for path in found.changed]
            if work and not seen.dirty:
                seen.take(work.change)
            elif seen.commits or seen.dirty:
                seen.take(_measure(worktree, start, found.cleared))
    except (CrewError, OSError) as error:
        seen.unknown = git.readable(str(error))
    return seen


def _commits(worktree: git.Git, head: str, not_its_own: list[str]) -> list[Commit]:
    options = (f"--max-count={MAX_COMMITS}", "--format=%H %s", "--encoding=UTF-8")
    revisions = (head, *(f"^{commit}" for commit in not_its_own), "--")
    lines = git.readable(
        worktree.run("rev-list", "--no-commit-header", "--ignore-missing", *options, *revisions)
    )
    return [Commit(*line.split(" ", 1)) for line in lines.split("\n") if " " in line]


def _measure(worktree: git.Git, start: str | None, cleared: list[str]) -> Change:
    change = Change()
    for line in _compare(worktree, start, cleared, "--numstat", "-z").split("\0")[:-1]:
        change.count(line)
    return change


def _compare(worktree: git.Git, start: str | None, cleared: list[str], *options: str) -> str:
    """The files that are `cleared` are compared as the index has them, which is filtered."""
    found = _diff(worktree, start, [f":(exclude,literal){path}" for path in cleared], *options)
    if cleared:
        found += _diff(worktree, start, [f":(literal){p}" for p in cleared], "--cached", *options)
    return found


def _diff(worktree: git.Git, start: str | None, paths: list[str], *options: str) -> str:
    """With `diff-index`, since `git diff` rewrites the index even without optional locks."""
    if start:
        compared = worktree.attempt(*_DIFF, *options, "--merge-base", start, "--", *paths)
        if compared.ok:
            return os.fsdecode(compared.stdout)
    # Histories with nothing in common, or with two merge bases.
    base = worktree.attempt("merge-base", "HEAD", start).stdout.decode() if start else ""
    base = base or worktree.run("hash-object", "-t", "tree", os.devnull)
    return worktree.run(*_DIFF, *options, base.strip(), "--", *paths)


def _others_work(workspace: Workspace, repo: str, asked: git.Git, agreed: Agreed) -> list[str]:
    """Tips besides the start point: a parent task's, and what a confined agent has pulled."""
    tips: list[str | None] = [agreed.upstream]
    if parent := workspace.parent_in(repo):
        tips += asked.resolve(parent.commit, f"refs/heads/{parent.branch}")
    return [tip for tip in tips if tip]


def _past(worktree: git.Git, start: str | None, others: list[str]) -> str | None:
    if not (start and others):
        return start
    base = worktree.attempt("merge-base", "HEAD", start, *others)
    return base.stdout.decode().strip() or start


def _start_point(
    workspace: Workspace, repo: str, common: Path, settings: GitSettings
) -> str | None:
    return start_point.recent(git.in_clone(common, workspace.clone(repo)), settings)
