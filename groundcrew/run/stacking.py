"""What a record keeps of merges, and of the branches that its own is built on."""

import msgspec

from groundcrew.foundation.files import Stored


class Merged(Stored):
    """One repo's work, which is now on its default branch."""

    # The last commit of the task's branch that was taken, also if it was squashed or rebased.
    head: str
    # A commit of the default branch that has the work, if one is known.
    into: str | None = None


class Base(Stored):
    """Another task's work in one repo, on which a chained task builds."""

    branch: str
    commit: str | None = None
    # Whether what the branch has gained since that commit counts too.
    follows_branch: bool = False
    # What has become of that branch since: it was merged, or crew rebased it.
    merged: Merged | None = None
    moved_to: str | None = None
    # How often crew has failed to rebase the task since. Its agent is asked only the first time.
    failed_rebases: int = 0

    @property
    def commits(self) -> list[str]:
        """Each that the branch is known to have been at."""
        known = (self.commit, self.moved_to, self.merged.head if self.merged else None)
        return [commit for commit in known if commit]

    def pinned(self) -> "Base":
        return msgspec.structs.replace(self, follows_branch=False)


class Rebased(Stored):
    """Where crew is moving a task's branch."""

    old: str
    new: str
    onto: str
    is_onto_default: bool
    # What becomes of the delivered commit, if the branch has more than that or has lost it.
    delivered: str | None = None
