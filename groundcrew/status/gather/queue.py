"""The tasks that wait, each with its reason, by the same plan that a tick would make."""

from collections.abc import Sequence

from groundcrew.config.model import Config
from groundcrew.dispatch import verdicts, waits
from groundcrew.dispatch.plan import Request, foresee
from groundcrew.foundation import names
from groundcrew.run.snapshot import Snapshot
from groundcrew.sources.source import Listing, Source
from groundcrew.status.model import SourceView, Waiting

_ONLY_LOOKS_READY = (waits.OUTCOME_UNHEARD, waits.JUST_DELIVERED)


def waiting(
    config: Config, snapshot: Snapshot, listings: Sequence[Listing], slots_promised: int
) -> list[Waiting]:
    """In the order in which they would start."""
    tasks = {task.id: task for listing in listings for task in listing.tasks.values()}
    heard = {listing.source for listing in listings if not listing.error}
    unheard = {source.source_name for source in config.sources} - heard
    decided = foresee(listings, snapshot, config, Request(slots_promised=slots_promised))
    earlier = verdicts.load() if decided.assignments or unheard else {}
    have_runs = {record.task_id for record in snapshot.records.values()}

    queue, mistake = [], decided.config_mistake
    for assignment in decided.assignments:
        task, verdict = assignment.task, earlier.get(assignment.task.id)
        entry = Waiting(task_id=task.id, title=task.title, reason="ready")
        if mistake:
            entry = Waiting.of(task.id, mistake, task.title)
        elif verdict and verdict.wait.needs_a_claim_to_tell:
            entry = Waiting.of(task.id, verdict.wait, task.title)
        elif not snapshot.tmux_answered:
            entry.reason, entry.detail = "unknown", "whether a slot is free"
        elif assignment.launch_problem:
            entry.detail = f"its launch will fail: {assignment.launch_problem}"
        queue.append(entry)
    for task_id, wait in decided.skips.items():
        listed = tasks.get(task_id)
        # A completed task is shown as a run, and here too only if its source means to offer it.
        offered = listed and listed.ready and wait not in _ONLY_LOOKS_READY
        if task_id not in have_runs or offered:
            queue.append(Waiting.of(task_id, wait, listed.title if listed else None))
    return queue + [
        Waiting.of(task_id, verdict.wait, None, as_of=verdict.ts)
        for task_id, verdict in earlier.items()
        if task_id not in have_runs and names.split_task_id(task_id)[0] in unheard
    ]


def source_view(source: Source, listing: Listing | None) -> SourceView:
    broken = source.bundle.problem if source.bundle else None
    error = listing.error if listing else broken
    return SourceView(
        name=source.name,
        state="unavailable" if error else "ok" if listing else "not-asked",
        error=error,
        read_only=source.read_only,
        sandbox="on" if source.confined else "off",
        malformed=[it.problem for it in listing.malformed if not it.task_id] if listing else [],
    )
