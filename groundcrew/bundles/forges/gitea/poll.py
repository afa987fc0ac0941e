"""One look at all the followed pull requests, in few requests."""

import contextlib
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Literal

from ...kit.forge import Listed, PullRequest, Reference, Unreadable
from ...kit.http import Refused
from ...kit.protocol import SourceError
from . import memory
from .api import Api
from .checks import checks_of
from .discussion import Discussions
from .memory import Memory, Seen, stamp_of
from .shapes import Pull, User
from .site import site

Conflict = Literal["yes", "no", "unknown"]

# How long Gitea may need to check for conflicts. A push to the base has it check them all, in turn.
_CHECKING_SECONDS, _CHECKING_SECONDS_FOR_EACH = 8, 2
# Gitea's times are in whole seconds, so a second change within one would not show.
_STAMP_SURE_AFTER_SECONDS = 2


@dataclass
class _Followed:
    reference: Reference
    repo: str
    pull: Pull
    seen: Seen


class Poll:
    def __init__(self, api: Api) -> None:
        self._api, self._memory, self._now = api, Memory(), time.time()
        self._discussions: dict[str, Discussions] = {}
        self._entries: list[PullRequest | Unreadable] = []

    def of(self, wanted: list[Reference]) -> Listed:
        response = self._api.request("GET", "/user", repeatable=True)
        account = self._api.decode(response, User).login
        date = response.headers.get("date")
        forge_time = parsedate_to_datetime(date) if date else None

        followed = list(self._find(wanted))
        patience = _CHECKING_SECONDS + _CHECKING_SECONDS_FOR_EACH * len(followed)
        unchanged = [it for it in followed if it.seen.head == it.pull.head.sha]
        known = [it.seen for it in unchanged if it.pull.state == "open"]
        checks_due = set(map(id, memory.turn_for_checks(known, self._now)))
        discussions_due = set(map(id, memory.turn_for_discussion(known, self._now)))
        for it in followed:
            with self._alone(it.reference):
                if it.seen.head != it.pull.head.sha or id(it.seen) in checks_due:
                    self._read_checks(it)
                if it.seen.stamp != stamp_of(it.pull) or id(it.seen) in discussions_due:
                    self._read_discussion(it, forge_time)
                self._entries.append(_describe(it, self._conflict(it, patience), self._now))
                self._memory.keep(it.pull, it.seen)
        self._memory.forget_old(self._now)
        return Listed(pull_requests=self._entries, account=account)

    @contextlib.contextmanager
    def _alone(self, reference: Reference) -> Iterator[None]:
        """A refusal is about that pull request. An outage or a rate limit ends the poll."""
        try:
            yield
        except Refused as refusal:
            self._fail(reference, refusal)

    def _fail(self, reference: Reference, error: SourceError) -> None:
        self._entries.append(Unreadable(reference.remote, reference.number, str(error)))

    def _find(self, wanted: list[Reference]) -> Iterator[_Followed]:
        by_repo: dict[str, list[Reference]] = defaultdict(list)
        for reference in wanted:
            try:
                by_repo[site().repo(reference.remote)].append(reference)
            except SourceError as error:
                self._fail(reference, error)
        for repo, references in by_repo.items():
            listed = self._among_the_open(repo, {it.number for it in references})
            for reference in references:
                with self._alone(reference):
                    pull = listed.get(reference.number) or self._pull(repo, reference.number)
                    yield _Followed(reference, repo, pull, self._memory.recall(pull))

    def _among_the_open(self, repo: str, numbers: set[int]) -> dict[int, Pull]:
        """It stops once asking for each of the rest is as cheap as the pages have been."""
        found: dict[int, Pull] = {}
        if len(numbers) == 1:
            return found
        pages = self._api.pages(f"/repos/{repo}/pulls", list[Pull], list, state="open")
        with contextlib.suppress(Refused):  # each is then refused by itself
            for count, page in enumerate(pages, 1):
                found |= {pull.number: pull for pull in page}
                if len(numbers - found.keys()) <= count:
                    break
        return found

    def _pull(self, repo: str, number: int) -> Pull:
        return self._api.get(f"/repos/{repo}/pulls/{number}", Pull)

    def _read_checks(self, it: _Followed) -> None:
        seen, head = it.seen, it.pull.head.sha
        seen.checks, seen.checks_at = checks_of(self._api, it.repo, head), self._now
        if seen.head != head:
            seen.head, seen.head_since = head, self._now

    def _read_discussion(self, it: _Followed, forge_time: datetime | None) -> None:
        discussions = self._discussions.setdefault(it.repo, Discussions(self._api, it.repo))
        seen, pull = it.seen, it.pull
        seen.reviews = discussions.reviews(pull.number)
        seen.comments = discussions.comments(pull.number)
        age = (forge_time - pull.updated_at).total_seconds() if forge_time else 0
        seen.stamp = stamp_of(pull) if age >= _STAMP_SURE_AFTER_SECONDS else ""
        seen.discussion_at = self._now

    def _conflict(self, it: _Followed, patience: float) -> Conflict:
        """`mergeable` is also false for a draft, and for as long as Gitea is still checking."""
        pull, seen = it.pull, it.seen
        if pull.state != "open" or pull.draft:
            seen.unmergeable = ""
            return "unknown"
        if pull.mergeable or pull.merge_base == pull.base.sha:
            seen.unmergeable = ""
            return "no"
        commits = f"{pull.head.sha} {pull.base.sha}"
        if seen.unmergeable != commits:
            # Gitea puts off checking an idle pull request until someone looks at it.
            self._pull(it.repo, pull.number)
            seen.unmergeable, seen.unmergeable_since = commits, self._now
        lasted = self._now - seen.unmergeable_since
        return "yes" if lasted >= patience else "unknown"


def _describe(it: _Followed, conflict: Conflict, now: float) -> PullRequest:
    pull, checks_at = it.pull, datetime.fromtimestamp(it.seen.checks_at, UTC)
    return PullRequest(
        remote=it.reference.remote,
        number=pull.number,
        url=pull.html_url,
        state="merged" if pull.merged else "open" if pull.state == "open" else "closed",
        head=pull.head.sha,
        base=pull.base.label,
        draft=pull.draft,
        merge_commit=pull.merge_commit_sha or None,
        conflict=conflict,
        checks=it.seen.checks,
        checks_seen_at=None if it.seen.checks_at == now else checks_at.isoformat(),
        reviews=it.seen.reviews,
        comments=it.seen.comments,
    )
