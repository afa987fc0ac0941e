"""The commits that would be out of reach once a worktree and its branch were gone."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.foundation import untrusted
from groundcrew.git import layout, private
from groundcrew.workspace.model import Workspace

_SHA = re.compile(rb"\b(?!0{40})[0-9a-f]{40}(?:[0-9a-f]{24})?\b")
_REFLOG_ENTRY = re.compile(rb"^\w+ \w+", re.MULTILINE)
# Where git parks a commit in the middle of an operation.
_PARKED = (
    *("ORIG_HEAD", "MERGE_HEAD", "MERGE_AUTOSTASH"),
    *("rebase-merge/autostash", "rebase-apply/autostash"),
)
# Those under `sandbox` are where release 0.1.0 kept a confined agent's stash, tags and branches.
_REFLOGS = ("logs/HEAD", "logs/refs/stash", "sandbox/logs/refs/stash")
_OWN_REFS = ("refs", "sandbox-heads", "sandbox/refs/heads", "sandbox/refs/tags")
_MAX_REFLOG_BYTES = 50_000_000
_MOST_MERGED = 1000


class History(msgspec.Struct, frozen=True):
    branch_tip: str | None = None
    head: str | None = None
    # How many commits no other branch, tag or remote has, and the newest of each line of them.
    unique: int = 0
    tips: list[str] = []
    # Commits that need no saving, since the default branch has their work under other ids.
    merged: list[str] = []


def trace(
    clone: git.Git,
    admin: Path | None,
    workspace: Workspace,
    repo: str,
    *,
    keep_branch: bool,
    checked_out_tip: str | None,
) -> History:
    """Asked of the clone, so it works whatever has become of the worktree's folder.

    `checked_out_tip` is the branch's commit, if a look at the files has found the worktree on it.
    """
    ref, crews = f"refs/heads/{workspace.branch}", private.refs_in_clone(workspace.slug)
    named = [ref, *([f"worktrees/{admin.name}/HEAD"] if admin else [])]
    # Another task's branch is no safe place: it may be on its way out at this very moment.
    task_branches = f"--exclude={workspace.branch.rpartition('/')[0]}/*"
    elsewhere = (task_branches, "--branches", "--remotes", "--tags")
    # Before the walk, which has to cover the very tip at which the branch may be deleted.
    resolved: Sequence[str | None] = [checked_out_tip] * 2
    if not checked_out_tip:
        resolved = clone.resolve(*named)
    starts = [*filter(None, resolved), *(_visited(admin) if admin else ())]
    if admin and (admin / "reftable").is_dir():
        starts += _visited_in_reftable(clone, admin)
    if keep_branch:
        starts.append(f"^{ref}")
    merged = [head for name, head in workspace.merged if name == repo]
    limits = ["--not", *elsewhere]
    # For a glob, git reads every ref, and the attic has some for each task that ever left commits.
    if clone.common is None or layout.may_have_refs_below(clone.common, crews):
        limits = [f"--glob={crews}/work", *limits, f"--glob={crews}/default*"]
    unique, tips = _walk(clone, [*starts, *(f"^{it}" for it in merged)], limits)
    if merged and tips:
        merged += _earlier_drafts(clone, merged, [tip for tip in tips if tip not in resolved])
        unique, tips = _walk(clone, [*starts, *(f"^{it}" for it in merged)], limits)
    return History(resolved[0], resolved[1] if admin else None, unique, tips, merged)


def _earlier_drafts(clone: git.Git, merged: list[str], abandoned: list[str]) -> list[str]:
    """The lines of commits that were rebased or amended into the ones that were merged.

    Both keep a commit's author, date and, as a rule, subject. Either can also lose some of it.
    """

    def drafts(*revisions: str) -> list[tuple[int, str]]:
        options = ("--no-commit-header", "--ignore-missing", "--format=%ct %at %ae %s")
        lines = clone.run("rev-list", *options, *revisions, "--").split("\n")[:-1]
        return [(int(made), name) for made, _, name in (line.partition(" ") for line in lines)]

    final = {name: made for made, name in drafts(f"--max-count={_MOST_MERGED}", merged[0])}
    limits = [f"^{commit}" for commit in merged]
    return [
        tip
        for tip in abandoned
        if all(made <= final.get(name, -1) for made, name in drafts(tip, *limits))
        and _lost_nothing(clone, tip, merged[0], limits[1:])
    ]


def _lost_nothing(clone: git.Git, draft: str, final: str, limits: Sequence[str]) -> bool:
    """Whether `final` has, for each commit, the same patch or the very files that it wrote."""

    def files(*commits: str) -> set[str]:
        options = ("-r", "-m", "-z", "--root", "--name-only", "--no-commit-id")
        return set(clone.fields("diff-tree", *options, "--ignore-submodules=none", *commits, "--"))

    options = ("--ignore-missing", "--cherry-pick", "--right-only")
    reworked = clone.run("rev-list", *options, f"{final}...{draft}", *limits, "--").split()
    return all(files(commit).isdisjoint(files(commit, final)) for commit in reworked)


def unpushed_tips(
    repo: git.Git, folder: Path, safe: Iterable[str] = (), *, with_reflogs: bool = True
) -> list[str]:
    """Of a repo that is an agent's own. A mere `git submodule update` strands commits there."""
    starts = [*(_visited(folder) if with_reflogs else ()), *(f"^{commit}" for commit in safe)]
    reflogs = ["--reflog"] if with_reflogs else []
    return _walk(repo, starts, ("--all", *reflogs, "--not", "--remotes"))[1]


def _walk(repo: git.Git, starts: Iterable[str], limits: Sequence[str]) -> tuple[int, list[str]]:
    """How many commits there are, and the newest of each line of them."""
    command = ("rev-list", "--parents", "--ignore-missing", "--stdin", *limits, "--")
    listing = repo.run(*command, stdin="".join(f"{start}\n" for start in starts).encode())
    commits = [line.split() for line in listing.splitlines()]
    parents = {parent for commit in commits for parent in commit[1:]}
    return len(commits), [commit[0] for commit in commits if commit[0] not in parents]


def _visited_in_reftable(clone: git.Git, admin: Path) -> list[str]:
    """What `_visited` finds in plain files, where only git can read it."""
    own = clone.with_variables(GIT_DIR=str(admin))
    logged = own.run("rev-list", "--ignore-missing", "--walk-reflogs", "HEAD", "--").split()
    listing = ("for-each-ref", "--format=%(objectname)", "refs/bisect", "refs/worktree")
    parked = [f"worktrees/{admin.name}/{name}" for name in _PARKED if "/" not in name]
    return [*logged, *own.run(*listing, "refs/rewritten").split(), *parked]


def _visited(admin: Path) -> set[str]:
    """Every commit that the worktree has been at, such as one left behind on a detached HEAD."""
    logs = (untrusted.read(admin / name, limit=_MAX_REFLOG_BYTES) or b"" for name in _REFLOGS)
    texts = [entry for log in logs for entry in _REFLOG_ENTRY.findall(log)]
    folders = (folder for folder in _OWN_REFS if untrusted.is_folder(admin, folder))
    refs = [ref for folder in folders for ref in untrusted.files_below(admin, folder)]
    texts += [untrusted.read(admin / name) or b"" for name in (*_PARKED, *refs)]
    return {sha.decode() for text in texts for sha in _SHA.findall(text)}
