"""Everything that is known of one task."""

from contextlib import suppress

from groundcrew.config.model import Config
from groundcrew.dispatch import past, waits
from groundcrew.dispatch.lookup import NoSuchRun, find_run
from groundcrew.dispatch.workspaces import hand_in, workspace_of
from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import Job
from groundcrew.run.record import Record
from groundcrew.sources.source import Listing
from groundcrew.status.gather import accounts, polling
from groundcrew.status.gather.everything import overview
from groundcrew.status.model import Overview, Story, Waiting
from groundcrew.workspace.model import RemovalPreview


def story(config: Config, reference: str, *, local: bool) -> Story:
    record = None
    with suppress(NoSuchRun):
        record = find_run(reference)
    # A source has nothing to add about a run that is under way.
    under_way = record is not None and not record.is_complete
    sources = [] if local or under_way else [record.source] if record else None
    asking = polling.start(config, sources)
    forecasting = Job(lambda: _forecast(config, record) if record else None)
    everything = overview(config, asking.result, around=record)

    listings = asking.result()
    earlier = None if record else past.latest(reference)
    task_id = record.task_id if record else _identify(reference, everything, listings, earlier)
    run = next((run for run in everything.runs if run.task_id == task_id), None)
    waiting = next((entry for entry in everything.queue if entry.task_id == task_id), None)
    account = accounts.of_present(config, record, run) if record and run else None
    events = record.events if record else []
    if earlier and earlier.record.task_id == task_id and not run:
        account, events = accounts.of_past(earlier), earlier.record.events
    source_name = names.split_task_id(task_id)[0]
    return Story(
        version=1,
        ts=everything.ts,
        task_id=task_id,
        base_directory=everything.base_directory,
        sandbox=everything.sandbox,
        problems=[p for p in everything.problems if task_id in p.task_ids or p.kind == "tmux"],
        run=run,
        account=account,
        events=events,
        cleanup=forecasting.result(),
        cleanup_outcome=record.cleanup_outcome if record else None,
        waiting=waiting or (None if run or account else _finished(task_id, listings)),
        source=next((source for source in everything.sources if source.name == source_name), None),
        log_file=str(config.log_file),
    )


def _identify(
    reference: str, everything: Overview, listings: list[Listing], earlier: past.PastRun | None
) -> str:
    known = {task_id for listing in listings for task_id in listing.tasks}
    known.update(entry.task_id for entry in everything.queue)
    known.update(run.task_id for run in everything.runs)
    known.update(task_id for problem in everything.problems for task_id in problem.task_ids)
    known.update([earlier.record.task_id] if earlier else [])
    if task_id := names.match_task(reference, known):
        return task_id
    unheard = [
        f" Source {source.name} is unavailable: {source.error}"
        if source.error
        else f" Source {source.name} was not asked."
        for source in everything.sources
        if source.state != "ok"
    ]
    near = names.suggest_tasks(reference, known)
    raise CrewError(f'no task matches "{reference}".{near}{"".join(unheard)}')


def _finished(task_id: str, listings: list[Listing]) -> Waiting | None:
    for listing in listings:
        if (task := listing.tasks.get(task_id)) and task.terminal:
            return Waiting.of(task_id, waits.FINISHED, task.title)
    return None


def _forecast(config: Config, record: Record) -> RemovalPreview:
    from groundcrew.workspace import remove

    workspace = workspace_of(config, record)
    hand_in(config, workspace, record.all_repos)
    return remove.preview(workspace, record.all_repos, force=False)
