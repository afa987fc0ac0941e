"""`crew start TASK`: dispatch the one task that a person names."""

from groundcrew.config.model import Config
from groundcrew.dispatch import bookkeeping, reconcile, verdicts
from groundcrew.dispatch.dispatcher import Dispatcher
from groundcrew.dispatch.known_ids import as_known
from groundcrew.dispatch.machine import Machine
from groundcrew.dispatch.plan import Request, foresee
from groundcrew.dispatch.tick import Forecast, open_backlog
from groundcrew.dispatch.waits import Wait
from groundcrew.foundation import clock, names
from groundcrew.foundation.errors import CrewError, RepoNotCloned
from groundcrew.run import health, store
from groundcrew.run.snapshot import Snapshot, take_snapshot
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.protocol import Task
from groundcrew.sources.source import Listing


def start(config: Config, reference: str, request: Request) -> bool:
    """False if the launch failed, which has been logged. Raises if it never got that far."""
    backlog = open_backlog(config, request)
    task, listing, now = _look_up(backlog, reference)
    reconcile.reconcile(config, backlog, now)
    bookkeeping.retry_writebacks(backlog, now.ledgers.of(task.id))

    dispatcher = Dispatcher(backlog, Machine(config), request)
    skip = dispatcher.dispatch([listing]).get(task.id)
    verdicts.replace_task(task.id, skip)
    if not dispatcher.launches:
        raise _refusal(config, task, skip)
    if not dispatcher.launches[0].result():
        return False
    if record := store.load(names.slug_of(task.id)):
        health.forgive(record.agent_profile)
    return True


def forecast(config: Config, reference: str, request: Request) -> Forecast:
    task, listing, now = _look_up(open_backlog(config, request), reference)
    decided = foresee([listing], now, config, request)
    decided.require_sound_config()
    if not decided.assignments:
        raise _refusal(config, task, decided.skips.get(task.id))
    return Forecast(decided)


def _look_up(backlog: Backlog, reference: str) -> tuple[Task, Listing, Snapshot]:
    began = clock.now()
    found, now = backlog.find(reference), take_snapshot()
    source = names.split_task_id(found.id)[0]
    (listing,) = as_known([Listing(source, began, {found.id: found})], now)
    (task,) = listing.tasks.values()
    return task, listing, now


def _refusal(config: Config, task: Task, skip: Wait | None) -> CrewError:
    force = f"`crew start {task.id} --force` starts it anyway."
    if skip is None:
        record = store.load(names.slug_of(task.id))
        if record and record.task_id == task.id and not record.is_complete:
            return CrewError(
                f"{task.id} is already {record.state}. See `crew status {task.id}`; "
                f"`crew resume {task.id}` reopens a paused or dead agent."
            )
        return CrewError(f"{task.id} is finished at its source. {force}")
    if skip.reason == "repo-not-on-disk":
        return RepoNotCloned([skip.detail or ""], config.base_directory)
    why = f"{task.id} was not started ({skip.reason}): {skip.explained(str(config.base_directory))}"
    return CrewError(f"{why}. {force}" if skip.yields_to_force else why)
