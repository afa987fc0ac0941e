"""The bundle's side of the forge protocol, which docs/forges.md describes."""

import re
from collections.abc import Callable, Iterable
from typing import Any, Literal, Protocol

import msgspec

from .protocol import SourceError, respond, run_and_leave
from .remotes import Site

Command = Literal["open", "list", "log", "probe"]
CheckState = Literal["pending", "passed", "failed", "cancelled", "skipped"]
Verdict = Literal["approved", "changes-requested", "commented", "dismissed"]

MAX_LOG_BYTES = 1_000_000
#: How each line of an Actions log starts, on GitHub and on Gitea.
TIME_OF_A_LINE = re.compile(r"^\ufeff?\d{4}-\d\d-\d\dT[\d:.]+Z ", re.MULTILINE)


class Message(msgspec.Struct, kw_only=True, rename="camel", omit_defaults=True):
    pass


class Reference(Message):
    remote: str
    number: int


class Proposal(Message, kw_only=True):
    remote: str
    branch: str
    commit: str
    base: str
    title: str
    body: str = ""
    retarget: bool = False


class Opened(Message):
    number: int
    url: str
    created: bool = False


class Check(Message, kw_only=True):
    id: str
    name: str
    state: CheckState
    commit: str
    url: str | None = None
    summary: str = ""


class Remark(Message, kw_only=True):
    id: str
    at: str
    author: str | None = None
    can_write: bool | None = None
    bot: bool = False
    body: str = ""
    url: str | None = None


class Comment(Remark, kw_only=True):
    file: str | None = None
    line: int | None = None
    thread: str | None = None
    resolved: bool = False
    outdated: bool = False


class Review(Remark, kw_only=True):
    verdict: Verdict
    commit: str | None = None
    superseded: bool = False
    comments: list[Comment] = []


class PullRequest(Reference, kw_only=True):
    url: str
    state: Literal["open", "merged", "closed"]
    head: str
    base: str
    draft: bool = False
    merge_commit: str | None = None
    conflict: Literal["yes", "no", "unknown"] = "unknown"
    checks: list[Check] = []
    checks_seen_at: str | None = None
    reviews: list[Review] = []
    comments: list[Comment] = []


class Unreadable(Reference):
    error: str


class Listed(Message):
    pull_requests: list[PullRequest | Unreadable]
    account: str | None = None


class Access(Message):
    account: str
    problems: dict[str, str] = {}


class Forge(Protocol):
    """What a bundle implements. Methods raise `SourceError`."""

    def open(self, proposal: Proposal) -> Opened: ...

    def look_at(self, wanted: list[Reference]) -> Listed: ...

    def log(self, pull_request: Reference, check_id: str) -> str: ...

    def probe(self, remotes: list[str]) -> Access: ...


class _Remotes(Message):
    remotes: list[str]


class _Wanted(Message):
    pull_requests: list[Reference]


class _OneCheck(Reference):
    check: str


def mark_superseded(oldest_first: Iterable[Review]) -> None:
    """A review of comments alone replaces no verdict. One that was dismissed later still did."""
    standing: dict[str, Review] = {}
    for review in oldest_first:
        if review.author and review.verdict != "commented":
            if earlier := standing.get(review.author):
                earlier.superseded = True
            standing[review.author] = review


def main(command: Command, connect: Callable[[], Forge]) -> None:
    _serve(lambda request: _dispatch(command, request, connect()))


def main_of_serves(site: Callable[[], Site]) -> None:
    """It needs no token and makes no request."""

    def served(request: dict[str, Any]) -> _Remotes:
        return _Remotes(list(filter(site().repo_of, msgspec.convert(request, _Remotes).remotes)))

    _serve(served)


def _serve(handle: Callable[[dict[str, Any]], object]) -> None:
    def plainly(request: dict[str, Any]) -> object:
        try:
            return msgspec.to_builtins(handle(request))
        except msgspec.ValidationError as error:
            raise SourceError(f"the request is not protocol 1: {error}") from None

    run_and_leave(lambda: respond(plainly))


def _dispatch(command: Command, request: dict[str, Any], forge: Forge) -> object:
    match command:
        case "open":
            return forge.open(msgspec.convert(request, Proposal))
        case "list":
            return forge.look_at(msgspec.convert(request, _Wanted).pull_requests)
        case "log":
            asked = msgspec.convert(request, _OneCheck)
            return {"text": forge.log(asked, asked.check)}
        case "probe":
            return forge.probe(msgspec.convert(request, _Remotes).remotes)
