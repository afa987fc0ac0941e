"""Decides what a task's pull requests need. It changes nothing, and is given the time.

The tick, its dry run and status all use this one decision.
"""

from collections.abc import Iterator, Mapping

import msgspec

from groundcrew.dispatch.pull_requests import events
from groundcrew.dispatch.pull_requests.events import Event
from groundcrew.dispatch.pull_requests.notes import Asked, RepoNotes, Sighting, TaskNotes
from groundcrew.forges.protocol import Comment, Review
from groundcrew.run.following import Following, Published
from groundcrew.run.record import Record
from groundcrew.run.stacking import Merged

MOST_ROUNDS = 3


class Decision(msgspec.Struct):
    # By repo, once all of its work has reached the default branch and no agent is at work.
    merged: dict[str, Merged] | None = None
    # By repo, a pull request that is merged, but whose work is not known to be there.
    merged_elsewhere: dict[str, Sighting] = {}
    # The repos whose delivery is to be pushed, or whose pull request opened or retargeted.
    publish: list[str] = []
    # What the agent is to be told now, and in which round.
    tell: list[Event] = []
    round: int = 0
    # A review that is not passed on until then.
    settling: list[Event] = []
    settles_at: float | None = None
    # For a person: what would need one round too many, what a round has left as it was, and the
    # repos whose pull request is closed.
    held: list[Event] = []
    unmended: list[Event] = []
    closed: list[str] = []
    # Its follow-up has not been launched, and is about a pull request that has ended since.
    withdraw: bool = False

    @property
    def is_merged_anywhere(self) -> bool:
        return bool(self.merged or self.merged_elsewhere)


def decide(
    record: Record, notes: TaskNotes, settle_seconds: Mapping[str, float], now: float
) -> Decision:
    """`settle_seconds` has an entry for each forge in the config."""
    following, decision = record.following, Decision()
    if following is None or record.merged is not None:
        return decision
    repos = [_Repo(name, record, following, notes) for name in repos_of(record)]
    repos_in_reach = [
        it for it in repos if not it.published or it.published.forge in settle_seconds
    ]
    decision.closed = [it.name for it in repos if it.state == "closed"]
    decision.publish = [it.name for it in repos_in_reach if it.needs_publishing]
    decision.merged_elsewhere = {it.name: it.elsewhere for it in repos if it.elsewhere}
    if record.is_complete and repos and all(it.merged for it in repos):
        decision.merged = {it.name: it.merged for it in repos if it.merged}
    if record.launch_owed and (untold := record.untold):
        ended = [it.name for it in repos if it.state in ("merged", "closed")]
        decision.withdraw = any(name in ended for name in untold.repos)
    # A follow-up would take the delivery out of the record before it had been tried.
    is_untried = any(it.needs_publishing and it.is_untried for it in repos_in_reach)
    if record.outcome != "delivered" or is_untried:
        return decision

    heard, due = set(following.heard), []
    for repo in repos_in_reach:
        faults = list(repo.faults())
        decision.unmended += [it for it in faults if it.key in heard]
        due += [it for it in faults if it.key not in heard]
        remarks = [it for it in repo.remarks() if it.key not in heard]
        settles_at = repo.settles_at(remarks, settle_seconds)
        if settles_at <= now:
            due += remarks
        elif any(it.reopens for it in remarks):
            decision.settling += remarks
            decision.settles_at = min(settles_at, decision.settles_at or settles_at)
    if any(it.reopens for it in due):
        rounds = 0 if _is_answered(notes.asked, record, due, repos) else following.rounds
        if rounds < MOST_ROUNDS:
            decision.tell, decision.round = due, rounds + 1
        else:
            decision.held = due
    return decision


def repos_of(record: Record) -> list[str]:
    """Those that have, or should have, a pull request."""
    following = record.following or Following()
    with_work = following.delivered if record.commits is None else record.commits
    return list(dict.fromkeys([*with_work, *following.published]))


def parent_branch(record: Record, repo: str) -> str | None:
    """What a chained task's pull request is based on, until that is merged."""
    base = record.bases.get(repo)
    return base.branch if base and not base.merged else None


def asking(record: Record, notes: TaskNotes, decision: Decision) -> Asked:
    heads = [it.sighting.pull.head for it in notes.repos.values() if it.sighting]
    return Asked(record.run_id, [it.key for it in (*decision.held, *decision.settling)], heads)


def _is_answered(
    asked: Asked | None, record: Record, due: list[Event], repos: "list[_Repo]"
) -> bool:
    """Whether a person has reviewed or pushed since they were asked."""
    if asked is None or asked.run_id != record.run_id:
        return False
    for event in due:
        is_persons = isinstance(event.subject, Review | Comment) and not event.subject.bot
        if is_persons and event.reopens and event.key not in asked.keys:
            return True
    return any(repo.others_head not in (None, *asked.heads) for repo in repos)


class _Repo:
    def __init__(self, name: str, record: Record, following: Following, notes: TaskNotes) -> None:
        self.name = name
        self.published: Published | None = following.published.get(name)
        self._record, self._ungated = record, following.ungated
        self._notes = notes.repos.get(name) or RepoNotes()
        self._delivered = (record.commits or {}).get(name)
        last = self._notes.sighting_of(self.published)
        # Nothing is done on the strength of an old look, but a merge is never taken back.
        holds = last and (not self._notes.unknown or last.pull.state == "merged")
        self._sighting: Sighting | None = last if holds else None
        self.state = self._sighting.pull.state if self._sighting else None

    @property
    def merged(self) -> Merged | None:
        return self._sighting.on_default if self._sighting else None

    @property
    def elsewhere(self) -> Sighting | None:
        return self._sighting if self.state == "merged" and not self.merged else None

    @property
    def others_head(self) -> str | None:
        head = self._sighting.pull.head if self._sighting else None
        ours = (self.published.commit, self.published.replaced) if self.published else ()
        return None if head in ours else head

    @property
    def is_untried(self) -> bool:
        return not (self._notes.attempts or self._notes.unserved or self._divergence)

    @property
    def needs_publishing(self) -> bool:
        published = self.published
        if self._failed_check:
            return False
        if published is None or published.number is None:
            return self._delivered is not None
        # A push could bring back the branch of a pull request that is over.
        if self.state != "open":
            return False
        has_lost_its_base = published.stacked_on and not parent_branch(self._record, self.name)
        return self._is_unpushed or bool(has_lost_its_base)

    def faults(self) -> Iterator[Event]:
        if self._failed_check and self.state not in ("merged", "closed"):
            yield self._failed_check
        if self._divergence and self.needs_publishing:
            yield self._divergence
        if self._sighting and self.published and self.state == "open" and not self._is_unpushed:
            awaits_rebase = self.name in self._record.outdated_bases
            for event in events.of_head(self.name, self._sighting, self.published):
                if not (awaits_rebase and isinstance(event.subject, events.Conflict)):
                    yield event

    def remarks(self) -> Iterator[Event]:
        if self._sighting and self.state == "open":
            yield from events.of_remarks(self.name, self._sighting, ungated=self._ungated)

    def settles_at(self, remarks: list[Event], settle_seconds: Mapping[str, float]) -> float:
        """A forge whose clock is ahead must not hold a review back."""
        made = [it.subject.at for it in remarks if isinstance(it.subject, Review | Comment)]
        if not (made and self.published):
            return 0
        latest = min(max(made).timestamp(), self._notes.remarked_at)
        return latest + settle_seconds[self.published.forge]

    @property
    def _is_unpushed(self) -> bool:
        return self._delivered not in (None, self.published and self.published.commit)

    @property
    def _failed_check(self) -> Event | None:
        """Of a delivery that crew has rebased since it passed."""
        for check in self._record.latest_checks if self._is_unpushed else ():
            if (check.repo, check.commit) == (self.name, self._delivered) and not check.passed:
                return events.of_failed_verify(check)
        return None

    @property
    def _divergence(self) -> Event | None:
        found = self._notes.divergence
        is_current = found and found.delivered == self._delivered and self._is_unpushed
        return events.of_divergence(self.name, found) if found and is_current else None
