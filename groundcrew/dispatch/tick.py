"""One tick: reconcile, poll, follow pull requests, dispatch, reap."""

from collections.abc import Collection, Sequence
from typing import TYPE_CHECKING

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch import bookkeeping, reconcile, repairs, verdicts
from groundcrew.dispatch.known_ids import as_known
from groundcrew.dispatch.machine import Machine
from groundcrew.dispatch.plan import Plan, Request, foresee, plan
from groundcrew.dispatch.repairs import Repair
from groundcrew.dispatch.waits import Wait
from groundcrew.foundation.errors import CrewError, did_you_mean
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import Job
from groundcrew.notify import events
from groundcrew.run import health, usage
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot, take_snapshot
from groundcrew.sandbox.runners import runner
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.source import Listing

if TYPE_CHECKING:
    from groundcrew.dispatch.pull_requests.follower import Follower

log = Log("acquisition")


class Tick(msgspec.Struct, frozen=True):
    listings: list[Listing]
    skips: dict[str, Wait]
    # Still going on when the tick returns; each says whether it worked.
    launches: list[Job[bool]]
    # As they were before anything was dispatched or reaped.
    records: list[Record]
    resumed: int  # after a reboot, or for a pull request
    # In how many seconds it is worth ticking again, if that is sooner than the poll interval.
    again_in: float = float("inf")


class Forecast(msgspec.Struct, frozen=True):
    """What a tick would do."""

    plan: Plan
    repairs_due: dict[str, Repair] = {}  # by task id
    reaps: list[str] = []
    resumes: list[str] = []
    pull_requests: list[str] = []  # in words
    rebases: list[str] = []


def tick(config: Config, request: Request, *, resting: Collection[str] = ()) -> Tick:
    """`resting` sources are not polled."""
    backlog = open_backlog(config, request)
    poll = Job(lambda: backlog.poll(skip=resting))
    now = take_snapshot()
    usage.remember(now)  # before the sessions that know it are closed
    if reconcile.reconcile(config, backlog, now):
        now = take_snapshot()
    resumed = 0
    if _resumable(config, now):
        from groundcrew.dispatch import after_reboot

        resumed = after_reboot.resume_all(config)
        now = take_snapshot()
    if follower := _follower(config, backlog, now):
        follower.look(now)
    listings = as_known(_reported(poll.result()), now)
    _judge_sources(listings, now)
    if bookkeeping.update_ledgers(backlog, now, listings):
        now = take_snapshot()
    if follower and follower.act(now, {it.task_id for it in _reapable(listings, now)}):
        now, resumed = take_snapshot(), resumed + follower.reopened
    if any(record.is_due_a_rebase for record in now.records.values()):
        from groundcrew.dispatch import restacking

        merged = follower.merged if follower else []
        ending = [it.slug for it in _reapable(listings, now)]
        restacking.catch_up(config, but_for=[*ending, *merged])
        now = take_snapshot()

    if follower:
        request = msgspec.structs.replace(request, slots_promised=follower.slots_kept)
    machine = Machine(config)
    decided = plan(listings, now, machine, request)
    decided.require_sound_config()
    skips, launches = decided.skips, []
    if decided.assignments:  # an idle tick takes no lock, and loads none of this
        from groundcrew.dispatch.dispatcher import Dispatcher

        dispatcher = Dispatcher(backlog, machine, request)
        # They are fetched while the tasks are admitted, which mostly waits for tmux and the disk.
        dispatcher.prefetch(repo for it in decided.assignments for repo in it.task.repos)
        skips, launches = dispatcher.dispatch(listings, decided.candidates), dispatcher.launches
    unheard = {*resting, *(listing.source for listing in listings if listing.error)}
    verdicts.replace_sources(skips, unheard=unheard)

    if follower and follower.publish(now):
        now = take_snapshot()
    if finished := _reapable(listings, now):
        from groundcrew.dispatch.teardown import reap

        reap(config, backlog, finished)
    events.on_tick(config, now)
    again_in = follower.again_in if follower else float("inf")
    return Tick(listings, skips, launches, list(now.records.values()), resumed, again_in)


def forecast(config: Config, request: Request) -> Forecast:
    polled, now = _reported(open_backlog(config, request).poll()), take_snapshot()
    listings = as_known(polled, now)
    due = {now.records[slug].task_id: repair for slug, repair in repairs.needed(now).items()}
    reaps, foretold = [record.task_id for record in _reapable(listings, now)], []
    merged = []
    if config.settings.forges:
        from groundcrew.dispatch.pull_requests import follower, outlook

        tasks = follower.foresee(config, now, reaps)
        merged = [task.record.task_id for task in tasks if task.decision.is_merged_anywhere]
        foretold = [line for task in tasks for line in outlook.foretold(task)]
        request = msgspec.structs.replace(request, slots_promised=outlook.slots_wanted(tasks))
    decided = foresee(listings, now, config, request)
    decided.require_sound_config()
    resumes = [record.task_id for record in _resumable(config, now)]
    outdated = (record.task_id for record in now.records.values() if record.is_due_a_rebase)
    rebases = [task_id for task_id in outdated if task_id not in (*reaps, *merged)]
    return Forecast(decided, due, reaps, resumes, foretold, rebases)


def open_backlog(config: Config, request: Request) -> Backlog:
    """Raises for whatever would stop every launch, so that nothing is claimed in vain."""
    runner.require()
    profiles = config.agents.profiles
    if request.agent and request.agent not in profiles:
        fix = did_you_mean(request.agent, profiles) or f" Add it to {config.file}."
        raise CrewError(f'no agent profile is named "{request.agent}".{fix}')
    backlog = Backlog(config)
    for bundle in backlog.broken_unused_bundles:
        log.warn("bundle_skipped", f"skipping bundle {bundle.name}: {bundle.problem}")
    return backlog


def _follower(config: Config, backlog: Backlog, now: Snapshot) -> "Follower | None":
    if not (config.settings.forges and any(it.following for it in now.records.values())):
        return None
    from groundcrew.dispatch.pull_requests.follower import Follower

    return Follower(config, backlog)


def _reported(listings: list[Listing]) -> list[Listing]:
    for listing in listings:
        about = log.about(source=listing.source)
        if listing.error:
            about.warn("poll_failed", f"source {listing.source} is unavailable: {listing.error}")
        else:
            about.debug("polled", f"source {listing.source} lists {len(listing.tasks)}")
        for task in listing.malformed[:20]:
            name = task.task_id or f"a task of {listing.source}"
            about.warn("task_malformed", f"skipping {name}: {task.problem}", taskId=task.task_id)
    return listings


def _resumable(config: Config, now: Snapshot) -> list[Record]:
    free = config.settings.orchestrator.maximum_in_progress - now.slots_taken
    return now.ended_by_reboot[: max(free, 0)]


def _judge_sources(listings: Sequence[Listing], now: Snapshot) -> None:
    for listing in listings:
        with events.never_failing():
            if listing.error:
                health.note_source_failure(listing.source, "", listing.error)
            elif now.failures:
                ready = {task.id for task in listing.tasks.values() if task.ready}
                health.note_good_poll(listing.source, ready)


def _reapable(listings: Sequence[Listing], now: Snapshot) -> list[Record]:
    terminal = {task.id for it in listings for task in it.tasks.values() if task.terminal}
    complete = (record for record in now.records.values() if record.is_complete)
    return [it for it in complete if it.task_id in terminal or it.merged is not None]
