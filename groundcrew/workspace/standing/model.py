"""What is asked about delivered work, and what git answers."""

from typing import Literal

import msgspec

from groundcrew.foundation.files import Stored

# `open` work would merge cleanly. `reverted` work was merged, and some of it was then undone.
# `empty` has no commit that the default branch lacks, and is not known ever to have had one.
State = Literal["open", "conflict", "merged", "reverted", "empty", "unknown"]
Place = Literal["remote", "local"]
# `other` is a commit that is neither the delivered one nor the branch's tip.
Pushed = Literal["no", "delivered", "tip", "other", "no-remote"]


class Delivered(msgspec.Struct, frozen=True):
    """One task's work in one clone."""

    branch: str
    # None for a run from before crew noted that.
    commit: str | None
    # Where the default branch was at the delivery. Only this tells where work began, once it has
    # been fast-forwarded to.
    since: str | None = None


class Relation(Stored):
    """Of some work to one commit of the default branch. Once it is known, it never changes."""

    state: State
    behind: int = 0
    conflicts: list[str] = []
    unknown: str | None = None
    # A fetch or a newer git may yet bring an answer that is unknown.
    retry_at: float | None = None


class Standing(Stored, kw_only=True):
    repo: str
    state: State
    # The branch as it is now, which may have moved since the delivery.
    tip: str | None = None
    delivered: str | None = None
    # Such as `origin/main` or `main`: what the state is about, where that is, and its commit.
    against: str | None = None
    place: Place | None = None
    against_commit: str | None = None
    behind: int = 0
    conflicts: list[str] = []
    unknown: str | None = None
    pushed: Pushed | None = None
    pushed_commit: str | None = None
    # When the default branch was last fetched, or found not to have moved.
    remote_seen_at: str | None = None

    @property
    def is_merged(self) -> bool:
        return self.state == "merged"
