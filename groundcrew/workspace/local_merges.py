"""Work that `crew merge` put on the user's default branch, and that the remote has yet to get.

Tasks start from the remote's branch, so a note in the clone says how far to go beyond it.
"""

from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files, untrusted

_NOTE = "groundcrew-merged"


def note(common: Path, branch: str, commit: str) -> None:
    with git.clone_lock(common):
        files.write_atomically(common / _NOTE, f"{commit} {branch}\n".encode())


def beyond(clone: git.Git, start: str) -> str:
    """`start`, or a commit that has that work. With no note, it starts no process."""
    noted = untrusted.read_line(clone.common / _NOTE) if clone.common else ""
    commit, _, branch = noted.partition(" ")
    if not git.OBJECT_ID.fullmatch(commit) or start == commit or clone.contains(start, commit):
        return start
    local = f"refs/heads/{branch}"
    if clone.contains(local, commit):
        return commit
    # As after `git pull --rebase`.
    if _has_a_copy(clone, local, commit) and not _has_a_copy(clone, start, commit):
        return clone.resolve(local)[0] or start
    return start


def beyond_or_forget(clone: git.Git, common: Path, start: str) -> str:
    """Also drops a note that has no more to say."""
    if not (common / _NOTE).exists():
        return start
    with git.clone_lock(common):
        further = beyond(clone, start)
        if further == start:
            (common / _NOTE).unlink(missing_ok=True)
    return further


def _has_a_copy(clone: git.Git, tip: str, commit: str) -> bool:
    return clone.attempt("cherry", tip, commit, f"{commit}^").stdout.startswith(b"-")
