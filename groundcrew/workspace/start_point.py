"""The commit that a task's branch is cut from, and that its work is measured against."""

from collections.abc import Iterable
from pathlib import Path

import msgspec

from groundcrew.config.model import GitSettings
from groundcrew.foundation import untrusted
from groundcrew.foundation.recent import Recent
from groundcrew.git import Git
from groundcrew.workspace import local_merges

# Where a fetch that could not move the remote-tracking branch has left its tip.
FETCHED_AROUND = "refs/groundcrew/fetched"

_USUAL_BRANCHES = ("main", "master", "trunk")

_found: Recent[str | None] = Recent(seconds=2)


class Branches(msgspec.Struct, frozen=True):
    # By the full name of the ref.
    commits: dict[str, str]
    # Such as `main`.
    default: str | None


def tracking_ref(settings: GitSettings, branch: str) -> str:
    return f"refs/remotes/{settings.remote}/{branch}"


def remote_default(common: Path, settings: GitSettings) -> str | None:
    """The remote's default branch, if the clone has a note of it in a plain file."""
    note = untrusted.read_line(common / tracking_ref(settings, "HEAD"))
    _, found, branch = note.partition(f"ref: {tracking_ref(settings, '')}")
    return branch if found and untrusted.is_below(branch) and ":" not in branch else None


def recent(clone: Git, settings: GitSettings) -> str | None:
    """`find`, for those who ask again and again."""
    key = (clone.common, settings.remote, settings.default_branch)
    return _found.get(key, lambda: find(clone, settings))


def find(clone: Git, settings: GitSettings) -> str | None:
    """The best commit that the clone has, without asking the remote. None if it has no commits."""
    wanted = _candidates(settings)
    listing = clone.run(
        "for-each-ref", "--format=%(refname) %(objectname)", *wanted, FETCHED_AROUND
    )
    commits = dict(line.split(" ") for line in listing.splitlines())
    if best := next((commits[ref] for ref in wanted if ref in commits), None):
        newer = commits.get(FETCHED_AROUND)
        is_behind = newer and clone.attempt("merge-base", "--is-ancestor", best, newer).ok
        return local_merges.beyond(clone, newer if newer and is_behind else best)
    current = clone.attempt("rev-parse", "--verify", "--quiet", "HEAD")
    return current.stdout.decode().strip() if current.ok else None


def branches(clone: Git, settings: GitSettings, of_tasks: Iterable[str]) -> Branches:
    """The default branch and those of tasks, each as the user and as the remote has it."""
    homes, wanted = ("refs/heads/", tracking_ref(settings, "")), _candidates(settings)
    prefixes = {branch.rpartition("/")[0] or branch for branch in of_tasks}
    if noted := clone.common and remote_default(clone.common, settings):
        prefixes.add(noted)
    patterns = [*wanted, *(home + prefix for home in homes for prefix in prefixes)]
    listing = clone.run("for-each-ref", "--format=%(refname) %(objectname) %(symref)", *patterns)
    rows = [line.split(" ") for line in listing.split("\n") if line]
    commits = {ref: commit for ref, commit, _ in rows}
    meanings = {ref: target or ref for ref, _, target in rows}
    best = next((meanings[ref] for ref in wanted if ref in meanings), None)
    # With no such branch, tasks begin at the one that the user is on.
    best = best or clone.attempt("symbolic-ref", "--quiet", "HEAD").stdout.decode().strip()
    name = next((best.removeprefix(home) for home in homes if best.startswith(home)), None)
    if name and best not in commits:
        refs = [home + name for home in homes]
        commits |= {ref: it for ref, it in zip(refs, clone.resolve(*refs), strict=True) if it}
    return Branches(commits, name)


def _candidates(settings: GitSettings) -> list[str]:
    """The refs that may be the default branch, the best first."""
    chosen = [settings.default_branch] if settings.default_branch else []
    return [
        *(ref for name in chosen for ref in (tracking_ref(settings, name), f"refs/heads/{name}")),
        *(tracking_ref(settings, name) for name in ("HEAD", *_USUAL_BRANCHES)),
        *(f"refs/heads/{name}" for name in _USUAL_BRANCHES),
    ]
