"""The tasks that wait, each with its reason, by the same plan that a tick would make."""

from collections.abc import Sequence

from groundcrew import names
from groundcrew.config.model import Config
from groundcrew.dispatch import host, verdicts
from groundcrew.dispatch.plan import Request, plan
from groundcrew.dispatch.situation import Situation
from groundcrew.overview.model import SourceView, Waiting
from groundcrew.sources.source import Listing, Source


def waiting(
    config: Config, situation: Situation, listings: Sequence[Listing], *, tmux_answered: bool
) -> list[Waiting]:
    """In the order in which they would start."""
    tasks = {task.id: task for listing in listings for task in listing.tasks.values()}
    heard = {listing.source for listing in listings if not listing.error}
    decided = plan(listings, situation, config, host.inspect(config, listings), Request())
    configured = {source.source_name for source in config.sources}
    earlier = verdicts.load() if decided.assignments or heard != configured else {}
    states = {record.task_id: record.state for record in situation.records.values()}

    queue = []
    for task in (assignment.task for assignment in decided.assignments):
        entry = Waiting(task_id=task.id, title=task.title, reason="ready")
        # Only a claim tells whether a claim is refused, and status makes none.
        if (verdict := earlier.get(task.id)) and _is_about_a_claim(verdict):
            entry.reason, entry.detail = verdict.skip_reason, verdict.detail
        elif not tmux_answered:
            entry.reason, entry.detail = "unknown", "whether a slot is free"
        queue.append(entry)
    for task_id, skip in decided.skips.items():
        listed = tasks.get(task_id)
        # A source holds a completed task back for review; that one is shown as a run.
        if task_id not in states or (listed and listed.ready):
            title = listed.title if listed else None
            queue.append(
                Waiting(task_id=task_id, title=title, reason=skip.reason, detail=skip.detail)
            )
    unheard = configured - heard
    queue += [
        Waiting(task_id=task_id, reason=it.skip_reason, detail=it.detail, as_of=it.ts)
        for task_id, it in earlier.items()
        if task_id not in states and names.split_task_id(task_id)[0] in unheard
    ]
    return queue


def _is_about_a_claim(verdict: verdicts.Verdict) -> bool:
    return verdict.skip_reason == "claim-rejected" or (verdict.detail or "").startswith("its claim")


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
