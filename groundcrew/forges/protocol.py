"""What crew asks a forge, and what it answers. Every text in an answer is other people's."""

from datetime import datetime
from typing import Annotated, Literal

import msgspec

CheckState = Literal["pending", "passed", "failed", "cancelled", "skipped"]
Verdict = Literal["approved", "changes-requested", "commented", "dismissed"]
State = Literal["open", "merged", "closed"]
Conflict = Literal["yes", "no", "unknown"]

Time = Annotated[datetime, msgspec.Meta(tz=True)]
# These two may be handed to git, so neither can pass for an option.
Commit = Annotated[str, msgspec.Meta(pattern=r"\A[0-9a-f]{40}([0-9a-f]{24})?\Z")]
Branch = Annotated[str, msgspec.Meta(pattern=r"\A[^-\x00-\x20][^\x00-\x20]*\Z")]


class Message(msgspec.Struct, frozen=True, kw_only=True, rename="camel", omit_defaults=True):
    pass


class Reference(Message, frozen=True):
    """Names a pull request. The remote is a URL with no login in it."""

    remote: str
    number: int


class Proposal(Message, frozen=True, kw_only=True):
    """A pushed branch, at `commit`. Only with `retarget` does an existing one get this base."""

    remote: str
    branch: str
    commit: str
    base: str
    title: str
    body: str = ""
    retarget: bool = False


class Opened(Message, frozen=True):
    number: int
    url: str
    created: bool = False


class Check(Message, frozen=True, kw_only=True):
    """The latest attempt of one check. A re-run has another id."""

    id: str
    name: str
    state: CheckState
    commit: Commit
    url: str | None = None
    summary: str = ""


class Remark(Message, frozen=True, kw_only=True):
    """`author` is None for a deleted account, and `can_write` is None if the forge did not say."""

    id: str
    at: Time
    author: str | None = None
    can_write: bool | None = None
    bot: bool = False
    body: str = ""
    url: str | None = None


class Comment(Remark, frozen=True, kw_only=True):
    """One on a line, and the replies to it, share a `thread` and whether it is `resolved`."""

    file: str | None = None
    line: int | None = None
    thread: str | None = None
    resolved: bool = False
    outdated: bool = False


class Review(Remark, frozen=True, kw_only=True):
    """It is `superseded` once its author has given a later approval or request for changes."""

    verdict: Verdict
    commit: Commit | None = None
    superseded: bool = False
    comments: tuple[Comment, ...] = ()


class PullRequest(Message, frozen=True, kw_only=True):
    """`checks` are those of `head`, and `comments` are those that belong to no review."""

    url: str
    state: State
    head: Commit
    base: Branch
    draft: bool = False
    merge_commit: Commit | None = None
    conflict: Conflict = "unknown"
    checks: tuple[Check, ...] = ()
    # Only if they are from an earlier poll.
    checks_seen_at: Time | None = None
    reviews: tuple[Review, ...] = ()
    comments: tuple[Comment, ...] = ()


class Access(Message, frozen=True):
    """For the doctor: whose the token is, and what is wrong for each remote that has a problem."""

    account: str
    problems: dict[str, str] = {}


class Served(Message, frozen=True):
    remotes: list[str]


class Listed(Message, frozen=True):
    pull_requests: list[msgspec.Raw]
    account: str | None = None


class LogText(Message, frozen=True):
    text: str = ""


class _Entry(Reference, frozen=True):
    error: str | None = None


def read_entry(raw: msgspec.Raw) -> tuple[Reference, PullRequest | str] | None:
    """One entry of a list: its pull request, or why there is none. None if it names none."""
    try:
        entry = msgspec.json.decode(raw, type=_Entry)
    except msgspec.DecodeError:
        return None
    reference = Reference(entry.remote, entry.number)
    try:
        return reference, entry.error or msgspec.json.decode(raw, type=PullRequest)
    except msgspec.DecodeError as error:
        return reference, f"its answer is not protocol 1: {error}"
