"""The decision for every followed task, and the turn of each follow-up. It asks no forge."""

import time
from collections.abc import Collection, Iterator

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch.pull_requests import events, turns
from groundcrew.dispatch.pull_requests.decide import Decision, decide
from groundcrew.dispatch.pull_requests.notes import Notes, TaskNotes
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot


class Outlook(msgspec.Struct):
    record: Record
    notes: TaskNotes
    decision: Decision
    # Whether an agent is to be launched, and if so, why not yet.
    follows_up: bool = False
    wait: str | None = None
    withdraws: bool = False

    @property
    def occasion(self) -> str:
        """What its follow-up is for."""
        noted = self.record.latest("followed_up")
        return events.in_brief(self.decision.tell) or (noted and noted.detail) or ""


def followed(now: Snapshot, ending: Collection[str] = ()) -> list[Record]:
    """But for the tasks that are `ending`, since their sources call them finished."""
    return [it for it in now.records.values() if it.following and it.task_id not in ending]


def of(config: Config, records: list[Record], notes: Notes, now: Snapshot) -> list[Outlook]:
    """Follow-ups come first, in their turn."""
    settle_seconds = {
        it.name or it.kind: it.review_settle_milliseconds / 1000 for it in config.settings.forges
    }
    found = {}
    for record in records:
        own = notes.of(record.slug)
        decision = decide(record, own, settle_seconds, time.time())
        is_owed = record.launch_owed and now.condition_of(record) == "paused"
        is_owed = is_owed and not now.is_alive(record.slug)
        follows_up = bool(decision.tell) or (is_owed and not decision.withdraw)
        withdraws = is_owed and decision.withdraw
        found[record.slug] = Outlook(record, own, decision, follows_up, withdraws=withdraws)
    waits = turns.waits(config, (it.record for it in found.values() if it.follows_up), now)
    for slug, wait in waits.items():
        found[slug].wait = wait
    return [found[slug] for slug in dict.fromkeys([*waits, *found])]


def slots_wanted(outlooks: list[Outlook]) -> int:
    return sum(it.follows_up and it.wait in (None, turns.LAST_WORDS) for it in outlooks)


def foretold(outlook: Outlook) -> Iterator[str]:
    """For a dry run."""
    task, decision = outlook.record.task_id, outlook.decision
    published = outlook.record.following.published if outlook.record.following else {}
    for repo in decision.publish:
        known, delivered = published.get(repo), (outlook.record.commits or {}).get(repo)
        if known is None:
            yield f"Would push {repo} of {task} and open its pull request, if a forge serves it"
        elif delivered and delivered != known.commit:
            yield f"Would push {repo} of {task}"
        else:
            verb = "open" if known.number is None else "retarget"
            yield f"Would {verb} the pull request of {task} in {repo}"
    if decision.merged:
        yield f"Would finish and reap {task}, which is merged"
    if outlook.withdraws:
        yield f"Would withdraw the follow-up of {task}, whose pull request has ended"
    elif outlook.wait:
        yield f"{task} waits to be reopened for {outlook.occasion}: {outlook.wait}"
    elif outlook.follows_up:
        yield f"Would reopen {task} for {outlook.occasion}"
    if decision.settling:
        yield f"{task} waits for {events.in_brief(decision.settling)} to settle"
    if decision.held:
        yield f"Would ask you about {task}, which still has {events.in_brief(decision.held)}"
