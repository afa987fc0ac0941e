"""An issue, in the terms that all trackers share."""

from typing import Literal

import msgspec

Phase = Literal["ready", "idle", "started", "closed"]


class Issue(msgspec.Struct, kw_only=True):
    id: str
    ref: str
    """The tracker's permanent name for it; `id` changes when it moves to another team."""
    title: str
    description: str
    url: str
    labels: list[str]
    phase: Phase
    state: str
    under_way: bool = False
    """Its state is a started one, which only the user's own query can make ready."""
    owner: str = ""
    """Whom it is assigned to, if to others and not to us."""
    priority: int = 0
    obstacle: str = ""
    default_repo: str = ""
    may_have_comments: bool = True
