"""What a person must hear about a task's pull requests, in the words of status and `notify`."""

from collections.abc import Iterator

import msgspec

from groundcrew.dispatch.pull_requests import events
from groundcrew.dispatch.pull_requests.decide import MOST_ROUNDS, Decision
from groundcrew.dispatch.pull_requests.notes import TaskNotes
from groundcrew.run.following import Following
from groundcrew.run.record import Record

# One failure may be a blip.
_ATTEMPTS_TO_NOTIFY = 3


class Concern(msgspec.Struct, frozen=True):
    message: str
    # The arguments of the crew command that comes next.
    command: tuple[str, ...]
    # A run has one notice for each of these. None for what is worth no notice.
    occasion: str | None


def of(record: Record, notes: TaskNotes, decision: Decision) -> Iterator[Concern]:
    task, following = record.task_id, record.following or Following()
    resume = ("resume", task, "--message", "What to do about it")
    if decision.held:
        yield Concern(
            f"after {MOST_ROUNDS} rounds it still has {events.in_brief(decision.held)}. "
            "A message, a new review or a push of yours gives it more rounds",
            resume,
            "rounds",
        )
    elif decision.unmended and not (decision.tell or decision.settling):
        what = events.in_brief(decision.unmended)
        yield Concern(f"its agent was told of {what}, and has not mended that", resume, "unmended")
    for repo in decision.closed:
        yield Concern(
            f"{following.published[repo].url} was closed without a merge. "
            "Reopen it, and crew follows it again; or else clean up",
            ("cleanup", task),
            f"closed {repo}",
        )
    for repo, seen in decision.merged_elsewhere.items():
        if (arrival := seen.arrival) is None or arrival.is_carried:
            continue
        merged = f"{seen.pull.url} was merged into {seen.pull.base}"
        if arrival.unknown:
            message = f"{merged}, and whether {arrival.default} has it is unknown"
            yield Concern(f"{message}: {arrival.unknown}", ("start",), None)
        else:
            yield Concern(
                f"{merged}, and crew does not find its work on {arrival.default}. "
                "Merge it there, and crew finishes the task; or else clean up",
                ("cleanup", task),
                f"elsewhere {repo}",
            )
    for repo in decision.publish:
        if (found := notes.repos.get(repo)) and found.fault:
            yield Concern(
                f"{repo} is not published yet, and each tick tries again: {found.fault}",
                ("start",),
                f"fault {repo}" if found.attempts >= _ATTEMPTS_TO_NOTIFY else None,
            )
    if notes.hindrance and (decision.tell or record.launch_owed):
        message = f"its follow-up could not begin, and each tick tries again: {notes.hindrance}"
        yield Concern(message, ("start",), "hindrance")


def of_late_work(record: Record, decision: Decision) -> Iterator[Concern]:
    """Of a task that was merged before a follow-up's commits had been pushed."""
    following = record.following or Following()
    for repo, merged in (decision.merged or {}).items():
        taken = (None, merged.head, following.published[repo].commit)
        if (record.commits or {}).get(repo) not in taken:
            yield Concern(
                f"{following.published[repo].url} was merged without the latest delivery, whose "
                "commits go to the attic",
                ("restore", record.task_id),
                f"late {repo}",
            )
