"""Which commits of a remote branch a push must not replace."""

from groundcrew.git import Git

# What a rebase leaves as it was.
_AUTHORSHIP = "--format=%H %ae %at %s"
_MOST_OF_A_REFLOG = 500


def others_commits(clone: Git, branch: str, tip: str, delivered: str, pushed: str) -> list[str]:
    """Those under the remote's `tip` that `delivered` has not taken in, in any form.

    What crew has `pushed` before is the task's own to rewrite.
    """
    # Were it missing, nothing would seem to be lost.
    clone.run("cat-file", "-e", tip)
    missing = _authorship(clone, tip, f"^{delivered}", f"^{pushed}")
    if not missing:
        return []
    reflog = clone.attempt(
        "rev-list", "--walk-reflogs", f"--max-count={_MOST_OF_A_REFLOG}", f"refs/heads/{branch}"
    )
    once_here = (f"^{commit}" for commit in reflog.stdout.decode().split())
    never_here = _authorship(clone, tip, f"^{delivered}", *once_here)
    other_patches = _authorship(clone, "--right-only", "--cherry-pick", f"{delivered}...{tip}")
    merges = _authorship(clone, "--merges", tip, f"^{delivered}")
    rewritten = set(_authorship(clone, delivered, f"^{tip}").values())
    amended_there = set(_authorship(clone, pushed, f"^{tip}").values())

    def is_taken_in(commit: str, whose: str) -> bool:
        if commit not in never_here:  # the agent has amended or rebased it, which drops a merge
            return whose in rewritten or commit in merges
        # Git takes patches for the same if they are empty, or differ only in white space.
        return whose in rewritten - amended_there and commit not in other_patches

    return [commit for commit, whose in missing.items() if not is_taken_in(commit, whose)]


def _authorship(clone: Git, *revisions: str) -> dict[str, str]:
    """By commit."""
    options = ("--no-commit-header", "--ignore-missing", _AUTHORSHIP)
    lines = clone.run("rev-list", *options, *revisions, "--").split("\n")
    return {commit: rest for commit, _, rest in (line.partition(" ") for line in lines if line)}
