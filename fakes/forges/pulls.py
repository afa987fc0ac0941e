"""Repos and their pull requests, with what a test does to them as a reviewer or as CI.

An author is a login. One that ends in `[bot]` is an app, and None is a deleted account.
"""

import itertools
import threading
import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from .bare import Bare, Method

Role = Literal["ADMIN", "MAINTAIN", "WRITE", "TRIAGE", "READ"]
ReviewState = Literal["APPROVED", "CHANGES_REQUESTED", "COMMENTED", "DISMISSED", "PENDING"]

ME, REVIEWER, READER = "me", "reviewer", "reader"

_ids = itertools.count(1001)


def _now() -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime())


@dataclass(kw_only=True, eq=False)
class Item:
    id: int = field(default_factory=lambda: next(_ids))
    at: str = field(default_factory=_now)


@dataclass(eq=False)
class CheckRun(Item):
    """A job of Actions if it has a `workflow`, and else another app's. A `log` may have expired."""

    name: str
    conclusion: str | None
    log: str | None
    workflow: str | None
    event: str
    title: str | None = None
    #: If that was later than it began.
    ended_at: str | None = None
    annotations: list[tuple[str, int, str]] = field(default_factory=list)


@dataclass(eq=False)
class Status(Item):
    context: str
    state: str
    description: str | None
    url: str | None


@dataclass(eq=False)
class Review(Item):
    author: str | None
    state: ReviewState
    body: str
    commit: str


@dataclass(eq=False)
class Comment(Item):
    author: str | None
    body: str
    review: Review | None = None
    hidden: bool = False


@dataclass(eq=False)
class Thread(Item):
    path: str
    line: int
    comments: list[Comment]
    resolved: bool = False
    outdated: bool = False


class Repo:
    def __init__(self, name: str, bare: Bare) -> None:
        self.name, self.bare = name, bare
        self.roles: dict[str | None, Role] = {ME: "ADMIN", REVIEWER: "WRITE", READER: "READ"}
        self.archived = False
        self.pulls: dict[int, Pull] = {}
        self.checks: dict[str, list[CheckRun | Status]] = {}
        #: Whether each pair of a base and a head conflicts. None until the merge has been tried.
        self.conflicts: dict[tuple[str, str], bool | None] = {}
        self.lock = threading.RLock()

    def can_write(self, author: str | None) -> bool:
        return self.roles.get(author) in ("ADMIN", "MAINTAIN", "WRITE")

    def open_pull(
        self,
        branch: str,
        base: str = "main",
        title: str = "A change",
        body: str = "",
        *,
        fork: "Repo | None" = None,
    ) -> "Pull":
        """Raises a ValueError with GitHub's words if GitHub would refuse."""
        with self.lock:
            source = fork or self
            head, tip = source.bare.branches().get(branch), self.bare.branches().get(base)
            if not (head and tip):
                raise ValueError("Head sha can't be blank, Base sha can't be blank")
            for it in self.pulls.values():
                if (it.state, it.source, it.branch, it.base) == ("OPEN", source, branch, base):
                    raise ValueError(f"A pull request already exists for {branch}.")
            if self.bare.contains(tip, head):
                raise ValueError(f"No commits between {base} and {branch}")
            pull = Pull(self, source, len(self.pulls) + 1, branch, base, title, body)
            pull.follow(head, tip)
            self.pulls[pull.number] = pull
            return pull

    def pull_of(self, branch: str) -> "Pull | None":
        """The newest."""
        self.catch_up()
        return next((it for it in reversed(self.pulls.values()) if it.branch == branch), None)

    def catch_up(self) -> None:
        """Notices what has been pushed, however it got here."""
        with self.lock:
            still_open = [pull for pull in self.pulls.values() if pull.state == "OPEN"]
            repos = {repo for pull in still_open for repo in (self, pull.source)}
            branches = {repo: repo.bare.branches() for repo in repos}
            for pull in still_open:
                pull.follow(branches[pull.source].get(pull.branch), branches[self].get(pull.base))


@dataclass(eq=False)
class Pull(Item):
    repo: Repo
    source: Repo
    number: int
    branch: str
    base: str
    title: str
    body: str
    state: Literal["OPEN", "MERGED", "CLOSED"] = "OPEN"
    draft: bool = False
    head: str = ""
    base_tip: str = ""
    merge_commit: str | None = None
    reviews: list[Review] = field(default_factory=list)
    threads: list[Thread] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)

    def check(
        self,
        name: str,
        conclusion: str | None,
        log: str | None = "",
        *,
        workflow: str | None = "CI",
        event: str = "pull_request",
    ) -> CheckRun:
        """On the head: SUCCESS, FAILURE and so on, or None while it runs. Again is a re-run."""
        run = CheckRun(name, conclusion, log, workflow, event)
        self._checks_of_head().append(run)
        return run

    def status(
        self, context: str, state: str, description: str | None = None, url: str | None = None
    ) -> None:
        """A commit status: PENDING, SUCCESS, FAILURE or ERROR. It replaces that of its context."""
        checks = self._checks_of_head()
        others = [it for it in checks if not (isinstance(it, Status) and it.context == context)]
        checks[:] = [*others, Status(context, state, description, url)]

    def review(
        self,
        state: ReviewState,
        body: str = "",
        comments: Sequence[tuple[str, int, str]] = (),
        *,
        author: str | None = REVIEWER,
    ) -> Review:
        """Each comment is a file, a line and a text, and starts a thread."""
        if author == ME and state in ("APPROVED", "CHANGES_REQUESTED"):
            raise ValueError("Can not approve, or request changes on, your own pull request")
        with self.repo.lock:
            self.repo.catch_up()
            review = Review(author, state, body, self.head)
            self.reviews.append(review)
            for path, line, text in comments:
                self.threads.append(Thread(path, line, [Comment(author, text, review)]))
            return review

    def reply(self, thread: Thread, body: str, *, author: str | None = REVIEWER) -> None:
        """GitHub wraps a reply in a review that has no text."""
        with self.repo.lock:
            thread.comments.append(Comment(author, body, self.review("COMMENTED", author=author)))

    def comment(self, body: str, *, author: str | None = REVIEWER) -> Comment:
        self.comments.append(Comment(author, body))
        return self.comments[-1]

    def merge(self, method: Method = "merge", *, delete_branch: bool = False) -> None:
        """Raises a RuntimeError on a conflict. With the branch go those stacked on it, to base."""
        with self.repo.lock:
            self.repo.catch_up()
            message = f"{self.title} (#{self.number})"
            self.merge_commit = self.repo.bare.merge(self.base, self.head, method, message)
            self.state = "MERGED"
            if delete_branch:
                for other in self.repo.pulls.values():
                    if (other.state, other.base) == ("OPEN", self.branch):
                        other.base = self.base
                self.source.bare.git("branch", "-D", self.branch)

    def close(self) -> None:
        self.repo.catch_up()
        self.state = "CLOSED"

    def mergeable(self) -> str:
        """GitHub starts to find out when it is first asked."""
        pair, known = (self.base_tip, self.head), self.repo.conflicts
        if self.state != "OPEN" or pair not in known:
            known.setdefault(pair, None)
            return "UNKNOWN"
        if known[pair] is None:
            known[pair] = self.repo.bare.conflict(*pair)
        return "CONFLICTING" if known[pair] else "MERGEABLE"

    def follow(self, head: str | None, base_tip: str | None) -> None:
        if not (head and base_tip):
            self.state = "CLOSED"
            return
        if head != self.head:
            refspec = f"+{head}:refs/pull/{self.number}/head"
            self.repo.bare.git("fetch", str(self.source.bare.path), refspec)
        elif base_tip != self.base_tip and self.repo.bare.contains(base_tip, head):
            self.state, self.merge_commit = "MERGED", base_tip
        self.head, self.base_tip = head, base_tip

    def _checks_of_head(self) -> list[CheckRun | Status]:
        self.repo.catch_up()
        return self.repo.checks.setdefault(self.head, [])
