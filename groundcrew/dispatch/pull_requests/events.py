"""What there is to tell an agent about a pull request. Each event has a key that it keeps."""

from collections.abc import Iterator

import msgspec

from groundcrew.dispatch.pull_requests import hearing
from groundcrew.dispatch.pull_requests.notes import Divergence, Sighting
from groundcrew.forges.protocol import Check, Comment, Review
from groundcrew.foundation.text import count, some_of
from groundcrew.run.checks import Check as Verify
from groundcrew.run.following import Published


class Conflict(msgspec.Struct, frozen=True):
    base: str


class Event(msgspec.Struct, frozen=True):
    key: str
    repo: str
    subject: Divergence | Verify | Conflict | Check | Review | Comment
    # If not, it goes with the next event that does.
    reopens: bool = True

    @property
    def is_remark(self) -> bool:
        return isinstance(self.subject, Review | Comment)


def of_divergence(repo: str, divergence: Divergence) -> Event:
    return Event(f"{repo} diverged {divergence.tip} {divergence.delivered}", repo, divergence)


def of_failed_verify(check: Verify) -> Event:
    return Event(f"{check.repo} verify {check.commit}", check.repo, check)


def of_head(repo: str, sighting: Sighting, published: Published) -> Iterator[Event]:
    """Nothing, while the forge still shows the commit that crew has pushed over."""
    pull = sighting.pull
    if pull.head == published.replaced:
        return
    if pull.conflict == "yes":
        yield Event(f"{repo} conflict {pull.head}", repo, Conflict(pull.base))
    for check in pull.checks:
        if check.state == "failed" and check.commit == pull.head:
            yield Event(f"{repo} check {pull.head} {check.id}", repo, check)


def of_remarks(repo: str, sighting: Sighting, *, ungated: bool) -> Iterator[Event]:
    for said in hearing.said(sighting, ungated=ungated):
        yield Event(f"{repo} {said.key}", repo, said.remark, said.asks)


def in_brief(events: list[Event]) -> str:
    """Such as `the red check lint and a review by ada`."""
    checks, reviewers, phrases = [], [], []
    for event in (event for event in events if event.reopens):
        match event.subject:
            case Divergence(commits=commits):
                phrases.append(f"{count(commits, 'commit')} on its remote branch that it lacks")
            case Verify():
                phrases.append("a failure of `verify` since crew rebased it")
            case Conflict(base=base):
                phrases.append(f"a conflict with {base}")
            case Check(name=name):
                checks.append(name[:100])
            case Review(author=author) | Comment(author=author):
                reviewers.append((author or "")[:100])
    if checks:
        phrases.append(f"the red check{'s' if len(checks) > 1 else ''} {some_of(checks)}")
    if reviewers:
        phrases.append(f"a review by {some_of([*dict.fromkeys(reviewers)])}")
    return " and ".join(dict.fromkeys(phrases))
