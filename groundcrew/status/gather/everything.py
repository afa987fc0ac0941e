"""Gathers the overview. Sources, tmux and git are asked side by side."""

from collections.abc import Callable, Sequence
from typing import get_args

from groundcrew.config.model import Config
from groundcrew.dispatch.known_ids import as_known
from groundcrew.dispatch.workspaces import observe_runs
from groundcrew.foundation import clock
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.parallel import Job
from groundcrew.run import health, ledger, store
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot
from groundcrew.sandbox.runners import runner
from groundcrew.session import presence, screens, tmux
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.source import Listing
from groundcrew.status.gather import disagreements, merging, queue, runs
from groundcrew.status.gather.polling import PATIENCE_SECONDS
from groundcrew.status.model import Overview, Problem, ProblemKind, Slots, crew
from groundcrew.workspace import attic

_URGENCY = get_args(ProblemKind)


def overview(
    config: Config, listings: Callable[[], Sequence[Listing]], *, around: Record | None = None
) -> Overview:
    """`listings` is called last, so a poll can be under way meanwhile.

    With `around`, git is asked only about that run and those that it could collide with.
    """
    # Records before sessions: the other way round, a live agent could look dead.
    stored = store.load_all()
    asking_tmux = Job(presence.sessions)
    records = [r for r in stored.records.values() if around is None or _may_collide(r, around)]
    observed = observe_runs(config, records)
    sessions, tmux_problem = _sessions(asking_tmux)
    snapshot = Snapshot(
        stored.records,
        stored.unrecognized,
        ledger.load_all(),
        health.failures(),
        sessions,
        not tmux_problem,
    ).sensing()
    quiet = screens.find_quiet(config, snapshot.may_be_quiet, sessions)

    views, problems = [], [tmux_problem] if tmux_problem else []
    for record, seen in zip(records, observed, strict=True):
        still = quiet.get(record.slug)
        view = runs.view(config, record, snapshot, seen, still)
        views.append(view)
        problems += runs.problems(view, record, still)
        # What a finished agent got by without is only of interest in its own story.
        if around or record.outcome != "delivered":
            problems += runs.denied(view, config)
            problems += runs.refused(record)
    problems += merging.add_standings(config, records, views)
    promised = 0
    if config.settings.forges:
        from groundcrew.status.gather import pull_requests

        promised = pull_requests.add_to(views, problems, config, snapshot)
    problems += disagreements.in_state(snapshot)
    problems += disagreements.collisions(views)

    attic_bytes = None if around else attic.size_if_large()
    backlog = Backlog(config)
    polled = {listing.source: listing for listing in as_known(listings(), snapshot)}
    waiting = queue.waiting(config, snapshot, [*polled.values()], promised)
    known_ids = [task_id for listing in polled.values() for task_id in listing.tasks]
    known_ids += [*snapshot.ledgers.by_task, *(entry.task_id for entry in waiting)]
    problems += disagreements.leftovers(config, snapshot, known_ids)
    problems += [
        Problem(kind="bundle", message=str(bundle.problem), command=crew("source", "list"))
        for bundle in backlog.broken_unused_bundles
    ]
    return Overview(
        version=1,
        ts=clock.now(),
        base_directory=str(config.base_directory),
        sandbox="on" if runner.is_on() else "off",
        watching=Lock("watch").is_held(),
        slots=Slots(
            used=None if tmux_problem else snapshot.slots_taken,
            maximum=config.settings.orchestrator.maximum_in_progress,
        ),
        problems=sorted(problems, key=lambda problem: _URGENCY.index(problem.kind)),
        runs=views,
        queue=waiting,
        sources=[queue.source_view(s, polled.get(name)) for name, s in backlog.sources.items()],
        attic_bytes=attic_bytes,
    )


def _may_collide(record: Record, other: Record) -> bool:
    return record.task_id == other.task_id or not set(record.repos).isdisjoint(other.repos)


def _sessions(
    asking: Job[dict[str, presence.Session]],
) -> tuple[dict[str, presence.Session], Problem | None]:
    try:
        if asking.is_done(within=PATIENCE_SECONDS):
            return asking.result(), None
        why = f"no answer in {PATIENCE_SECONDS} s"
    except tmux.TmuxError as error:
        why = str(error)
    message = f"which agents are alive is unknown: {why}"
    return {}, Problem(kind="tmux", message=message, command=crew("doctor"))
