"""Which commits of a remote branch a push must not replace."""

from groundcrew.git import Git

# What a rebase leaves as it was.
_AUTHORSHIP = "--format=%H %ae %at %s"
_MOST_OF_A_REFLOG = 500


def others_commits(clone: Git, branch: str, tip: str, delivered: str, ours: list[str]) -> list[str]:
    """Those under the remote's `tip` that `delivered` has not taken in, in any form.

    What the commits in `ours` lead to is the task's own to rewrite.
    """
    known = (f"^{commit}" for commit in clone.resolve(*ours) if commit) if ours else ()
    only_remote = ("--right-only", "--cherry-pick", f"{delivered}...{tip}", *known)
    missing = _by_commit(clone, *only_remote)
    if not missing:
        return []
    # A commit that was amended, or rebased over a conflict, is another patch. A person may have
    # amended it as well as the agent, so the remote's version must have been on the task's branch.
    reflog = clone.attempt(
        "rev-list", "--walk-reflogs", f"--max-count={_MOST_OF_A_REFLOG}", f"refs/heads/{branch}"
    )
    once_here = (f"^{commit}" for commit in reflog.stdout.decode().split())
    never_here = _by_commit(clone, tip, f"^{delivered}", *once_here)
    rewritten = set(_by_commit(clone, delivered, f"^{tip}").values())
    return [it for it, who in missing.items() if it in never_here or who not in rewritten]


def _by_commit(clone: Git, *revisions: str) -> dict[str, str]:
    lines = clone.run("rev-list", "--no-commit-header", _AUTHORSHIP, *revisions, "--").split("\n")
    return {commit: rest for commit, _, rest in (line.partition(" ") for line in lines if line)}
