"""Ends a run's linger: by `crew cleanup`, or by a reap once its source calls the task finished."""

import os
from collections.abc import Sequence

import msgspec

from groundcrew import names
from groundcrew.config.model import Config
from groundcrew.dispatch import changes, reconcile
from groundcrew.dispatch.lookup import NoSuchRun, find_run, holding
from groundcrew.dispatch.workspaces import remove_workspace, workspace_of
from groundcrew.errors import CrewError, describe
from groundcrew.log import Log
from groundcrew.parallel import map_parallel
from groundcrew.run import ledger, store, writeback
from groundcrew.run.record import Ending, Record
from groundcrew.session import presence
from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import Session
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace import marker, observe, remove
from groundcrew.workspace.model import workspace_for

log = Log("dispatch")


class Options(msgspec.Struct, frozen=True):
    force: bool = False
    dry_run: bool = False


class Cleanup(msgspec.Struct, frozen=True):
    """What happened to one task, or would."""

    task_id: str
    saved: str | None = None
    stopped: bool = False
    refusal: str | None = None
    left_running: bool = False


def clean_one(config: Config, reference: str, options: Options) -> Cleanup:
    try:
        found = find_run(reference)
    except NoSuchRun:
        task_id = _unrecorded_task(config, reference)
        if task_id is None:
            raise
        return _clean_unrecorded(config, task_id, options)
    with holding(found) as record:
        return _clean(config, Backlog(config), record, presence.sessions(), options)


def clean_many(config: Config, options: Options, *, delivered_only: bool) -> list[Cleanup]:
    """Leaves live agents alone, and goes on past a refusal."""
    backlog = Backlog(config)

    def is_wanted(record: Record) -> bool:
        return record.outcome == "delivered" or not delivered_only

    def clean(found: Record) -> Cleanup:
        try:
            slow = found.state == "provisioning" or found.adding  # a hook may run for minutes
            if slow and store.lock(found.slug).is_held():
                return Cleanup(found.task_id, left_running=True)
            with holding(found) as record:
                sessions = presence.sessions()
                alive = record.slug in sessions and sessions[record.slug].alive
                if not is_wanted(record) or (alive and record.state != "complete"):
                    return Cleanup(record.task_id, left_running=True)
                return _clean(config, backlog, record, sessions, options)
        except NoSuchRun:  # a reap got there first
            return Cleanup(found.task_id)
        except (OSError, CrewError) as error:
            return Cleanup(found.task_id, refusal=describe(error))

    return map_parallel(clean, filter(is_wanted, store.load_all().records.values()))


def reap(config: Config, backlog: Backlog, finished: Sequence[Record]) -> None:
    def reap_one(seen: Record) -> None:
        lock, about = store.lock(seen.slug), log.about(**seen.log_fields)
        try:
            if lock.acquire(wait=False) and store.load(seen.slug) == seen:
                _clean(config, backlog, seen, sessions, Options())
                about.info("task_reaped", f"{seen.task_id}: finished at its source, and reaped")
        except (OSError, CrewError) as error:
            about.warn("reap_skipped", f"{seen.task_id} was not reaped: {describe(error)}")
        finally:
            lock.release()

    sessions = presence.sessions()
    map_parallel(reap_one, finished)


def _clean(
    config: Config, backlog: Backlog, record: Record, sessions: dict[str, Session], options: Options
) -> Cleanup:
    """The caller holds the run's lock."""
    SessionFolder(record.slug).hand_in()
    task_id, session = record.task_id, sessions.get(record.slug)
    settles = record.state != "complete" and not options.dry_run
    if settles and reconcile.settle(config, backlog, record, sessions) == "clear":
        writeback.give_up_claim(ledger.load(task_id), backlog.update)
        if record.replaces is None:
            return Cleanup(task_id, stopped=True)
        record, session = record.replaces, None  # back in place, with its workspace
    stops = record.state != "complete" and not record.unclaimed

    # A refusal must come before an agent is stopped, or a person thrown out of its session.
    if options.dry_run or (not options.force and (stops or (session and session.attached))):
        workspace = workspace_of(config, record)
        ahead = remove.preview(workspace, record.all_repos, force=options.force)
        if ahead.refusal:
            raise CrewError(ahead.refusal)
        if options.dry_run:
            return Cleanup(task_id, ahead.summary, stopped=stops)

    presence.close(session)
    if stops:
        writeback.complete(record, Ending(outcome="stopped"), backlog.update)
        changes.announce(config, record)
    removal = remove_workspace(config, record, force=options.force)
    _forget(record)
    log.info("task_cleaned", **record.log_fields)
    return Cleanup(task_id, removal.summary, stopped=stops)


def _forget(record: Record) -> None:
    """Delete the record, but not the knowledge that its task has run."""
    memory = ledger.load(record.task_id)
    if (last := ledger.last_run(memory, record)) is not memory.last:
        memory.last = last
        ledger.save(memory)
    SessionFolder(record.slug).remove()
    store.delete(record.slug)


def _unrecorded_task(config: Config, reference: str) -> str | None:
    """A task that has no record, but has a workspace folder or a session."""
    marked = [
        found.task_id
        for folder, found in observe.find_workspaces(config)
        if found and names.slug_of(found.task_id) == folder.name
    ]
    task_id = names.match_task(reference, marked) or (reference if ":" in reference else None)
    slug = names.slug_of(task_id or "")
    if task_id is None or not 0 < len(slug) <= names.MAX_SLUG_LENGTH:
        return None
    there = os.path.lexists(workspace_for(config, task_id).directory)
    return task_id if there or slug in presence.sessions() else None


def _clean_unrecorded(config: Config, task_id: str, options: Options) -> Cleanup:
    workspace = workspace_for(config, task_id)
    with store.lock(workspace.slug):
        owner = store.load(workspace.slug) or marker.read(workspace.directory)
        if isinstance(owner, Record) or (owner and _is_namesake(owner.task_id, task_id)):
            raise CrewError(f"{task_id} has no run; {workspace.directory} is {owner.task_id}'s.")
        session = presence.sessions().get(workspace.slug)
        if not options.force and (session or owner is None):
            what = "a stray session" if session else f"{workspace.directory}, with no marker"
            raise CrewError(f"{task_id} has no record, only {what}. Add --force to clear it.")
        SessionFolder(workspace.slug).hand_in()
        repos = observe.repos_in(workspace)
        if options.dry_run:
            ahead = remove.preview(workspace, repos, force=options.force)
            return Cleanup(task_id, ahead.summary, refusal=ahead.refusal)
        presence.close(session)
        removal = remove.remove(workspace, repos, force=options.force)
        SessionFolder(workspace.slug).remove()
    log.info("task_cleaned", taskId=task_id)
    return Cleanup(task_id, removal.summary)


def _is_namesake(one: str, other: str) -> bool:
    return one != other and names.slug_of(one) == names.slug_of(other)
