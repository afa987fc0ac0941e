"""The commit that a task's branch is cut from, and that its work is measured against."""

from pathlib import Path

from groundcrew.config.model import GitSettings
from groundcrew.foundation import untrusted
from groundcrew.foundation.recent import Recent
from groundcrew.git import Git

# Where a fetch that could not move the remote-tracking branch has left its tip.
FETCHED_AROUND = "refs/groundcrew/fetched"

_USUAL_BRANCHES = ("main", "master", "trunk")

_found: Recent[str | None] = Recent(seconds=2)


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
    chosen = [settings.default_branch] if settings.default_branch else []
    wanted = [
        *(ref for name in chosen for ref in (tracking_ref(settings, name), f"refs/heads/{name}")),
        *(tracking_ref(settings, name) for name in ("HEAD", *_USUAL_BRANCHES)),
        *(f"refs/heads/{name}" for name in _USUAL_BRANCHES),
    ]
    listing = clone.run(
        "for-each-ref", "--format=%(refname) %(objectname)", *wanted, FETCHED_AROUND
    )
    commits = dict(line.split(" ") for line in listing.splitlines())
    if best := next((commits[ref] for ref in wanted if ref in commits), None):
        newer = commits.get(FETCHED_AROUND)
        is_behind = newer and clone.attempt("merge-base", "--is-ancestor", best, newer).ok
        return newer if is_behind else best
    current = clone.attempt("rev-parse", "--verify", "--quiet", "HEAD")
    return current.stdout.decode().strip() if current.ok else None
