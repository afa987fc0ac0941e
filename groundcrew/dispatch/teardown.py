"""Ends a run's linger: for `crew cleanup`, or as a reap once it is finished or merged."""

from collections.abc import Sequence

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch import checking, neighbours, past, remembering
from groundcrew.dispatch.past import Parting, Work
from groundcrew.dispatch.workspaces import hand_in, remove_workspace, workspace_of
from groundcrew.foundation import reserve
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import map_parallel
from groundcrew.notify import changes
from groundcrew.run import handover, ledger, store, writeback
from groundcrew.run.ending import Ending, Outcome
from groundcrew.run.record import Record
from groundcrew.sandbox.caches import store as caches
from groundcrew.session import presence
from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import Session
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace import observe, remove, room
from groundcrew.workspace.branch_removal import Deleter
from groundcrew.workspace.branch_work import Branches
from groundcrew.workspace.survey import Survey

log = Log("dispatch")


class Options(msgspec.Struct, frozen=True):
    force: bool = False
    dry_run: bool = False
    is_reap: bool = False


class Shared(msgspec.Struct, frozen=True):
    """From one who tears down many, and calls `prune` at the end."""

    branches: Branches
    deleter: Deleter


class Cleanup(msgspec.Struct, frozen=True):
    """What happened to one task, or would."""

    task_id: str
    saved: str | None = None
    ended_as: Outcome | None = None
    refusal: str | None = None
    left_running: bool = False


def reap(config: Config, backlog: Backlog, finished: Sequence[Record]) -> None:
    def reap_one(seen: Record) -> None:
        lock, about = store.lock(seen.slug), log.about(**seen.log_fields)
        try:
            if lock.acquire(wait=False) and store.load(seen.slug) == seen:
                tear_down(config, backlog, seen, sessions, Options(is_reap=True))
                why = "finished at its source" if seen.merged is None else "merged"
                about.info("task_reaped", f"{seen.task_id}: {why}, and reaped")
        except (OSError, CrewError) as error:
            about.warn("reap_skipped", f"{seen.task_id} was not reaped: {describe(error)}")
        finally:
            lock.release()

    sessions = presence.sessions()
    map_parallel(reap_one, finished)


def tear_down(
    config: Config,
    backlog: Backlog,
    record: Record,
    sessions: dict[str, Session],
    options: Options,
    shared: Shared | None = None,
) -> Cleanup:
    """The caller holds the run's lock."""
    if options.dry_run:
        return _tear_down(config, backlog, record, sessions, options)
    with room.to_work_on(workspace_of(config, record), record.all_repos):
        return _tear_down(config, backlog, record, sessions, options, shared)


def _tear_down(
    config: Config,
    backlog: Backlog,
    record: Record,
    sessions: dict[str, Session],
    options: Options,
    shared: Shared | None = None,
) -> Cleanup:
    neighbours.require_ours(workspace_of(config, record).directory)
    task_id, session = record.task_id, sessions.get(record.slug)
    if not record.is_complete and not options.dry_run:
        from groundcrew.dispatch import reconcile

        if reconcile.settle(config, backlog, record, sessions) == "clear":
            writeback.give_up_claim(ledger.load(task_id), backlog.update)
            if record.replaces is None:
                return Cleanup(task_id, ended_as="stopped")
            record, session = record.replaces, None  # back in place, with its workspace
    outcome = record.cleanup_outcome
    if not options.dry_run:
        _spread_news_of_merge(backlog, record)

    # A refusal must come before an agent is stopped, or a person thrown out of its session.
    if options.dry_run or (not options.force and (outcome or (session and session.attached))):
        workspace = workspace_of(config, record)
        hand_in(config, workspace, record.all_repos)
        ahead = remove.preview(workspace, record.all_repos, force=options.force)
        if ahead.refusal:
            raise CrewError(ahead.refusal)
        if options.dry_run:
            return Cleanup(task_id, ahead.saves, ended_as=outcome)

    workspace = workspace_of(config, record)
    if shared is None:
        observe.ask_ahead(workspace, record.repos, config.settings.git)
    presence.close(session)
    checking.stop(config, record)
    if reserve.is_short_of_room(workspace.directory):
        hand_in(config, workspace, record.all_repos)
        remove.drop_generated(workspace, record.all_repos, force=options.force)
    if outcome:
        writeback.complete(record, Ending(outcome=outcome), backlog.update)
        changes.announce(config, record)
        _spread_news_of_merge(backlog, record)
    work: list[Work] = []
    branches, deleter = (shared.branches, shared.deleter) if shared else (None, None)

    # Not before, since a reap that is refused is tried at every tick.
    def measure(surveyed: Survey) -> None:
        work.extend(remembering.measure(config, record, surveyed, branches))

    removal = remove_workspace(
        config, record, force=options.force, last_look=measure, deleter=deleter
    )
    parting: Parting = "reaped" if options.is_reap else "cleaned up"
    remembering.remember(config, record, parting, work, removal.summary)
    _forget(record)
    if shared is None:
        prune()
    log.info("task_cleaned", **record.log_fields)
    return Cleanup(task_id, removal.summary, ended_as=outcome)


def prune() -> None:
    """Keeps what outlasts a task within its bounds."""
    caches.prune()
    past.prune()


def _spread_news_of_merge(backlog: Backlog, record: Record) -> None:
    """Only the record knows of it, so the record stays until these have been told."""
    if record.merged is not None:
        from groundcrew.dispatch import successors

        if record.is_complete:
            writeback.report_finished(record, backlog.update)
        successors.tell(record)


def _forget(record: Record) -> None:
    """Delete the record, but not the knowledge that its task has run."""
    memory = ledger.load(record.task_id)
    if (last := ledger.last_run(memory, record)) is not memory.last:
        memory.last = last
        ledger.save(memory)
    handover.keep(record)
    SessionFolder(record.slug).remove()
    store.delete(record.slug)
