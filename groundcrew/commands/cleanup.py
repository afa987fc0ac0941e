"""`crew cleanup`: of one task, of many, or of what is left of a task with no record."""

import os

from groundcrew.config.model import Config
from groundcrew.dispatch import neighbours
from groundcrew.dispatch.lookup import NoSuchRun, find_run, holding
from groundcrew.dispatch.teardown import Cleanup, Options, Shared, prune, tear_down
from groundcrew.dispatch.workspaces import branches_of, end_leftovers, hand_in, usual_workspace
from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.session import presence
from groundcrew.session.folder import SessionFolder
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace import marker, observe, remove, room
from groundcrew.workspace.branch_removal import Deleter, map_together
from groundcrew.workspace.model import workspace_for

log = Log("dispatch")


def clean_one(config: Config, reference: str, options: Options) -> Cleanup:
    try:
        found = find_run(reference)
    except NoSuchRun:
        task_id = _unrecorded_task(config, reference)
        if task_id is None:
            raise
        return _clean_unrecorded(config, task_id, options)
    with holding(found) as record:
        return tear_down(config, Backlog(config), record, presence.sessions(), options)


def clean_many(config: Config, options: Options, *, delivered_only: bool) -> list[Cleanup]:
    """Leaves live agents alone, and goes on past a refusal."""
    backlog = Backlog(config)

    def is_wanted(record: Record) -> bool:
        return record.outcome == "delivered" or not delivered_only

    def clean(found: Record, deleter: Deleter) -> Cleanup:
        try:
            slow = not found.was_launched or found.adding  # a hook may run for minutes
            if slow and store.lock(found.slug).is_held():
                return Cleanup(found.task_id, left_running=True)
            with holding(found) as record:
                # Nothing is launched without a change to its record.
                is_over = record.is_complete and record == found and record.slug not in at_first
                sessions = {} if is_over else presence.sessions(only=record.slug)
                alive = record.slug in sessions and sessions[record.slug].alive
                if not is_wanted(record) or (alive and not record.is_complete):
                    return Cleanup(record.task_id, left_running=True)
                shared = Shared(branches, deleter) if branches else None
                return tear_down(config, backlog, record, sessions, options, shared)
        except NoSuchRun:  # a reap got there first
            return Cleanup(found.task_id)
        except (OSError, CrewError) as error:
            return Cleanup(found.task_id, refusal=describe(error))

    wanted = [record for record in store.load_all().records.values() if is_wanted(record)]
    if not wanted:
        return []
    at_first = presence.sessions()
    branches = None if options.dry_run else branches_of(config, wanted)
    results = map_together(clean, wanted)
    if not options.dry_run:
        prune()
    return results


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
    workspace = usual_workspace(config, task_id)
    with store.lock(workspace.slug), room.to_work_on(workspace, observe.repos_in(workspace)):
        neighbours.require_ours(workspace.directory)
        owner = store.load(workspace.slug) or marker.read(workspace.directory)
        if isinstance(owner, Record) or (owner and _is_namesake(owner.task_id, task_id)):
            raise CrewError(f"{task_id} has no run; {workspace.directory} is {owner.task_id}'s.")
        session = presence.sessions().get(workspace.slug)
        if session and session.keeper:
            raise neighbours.NotOurs(names.session_name(workspace.slug), session.keeper)
        if not options.force and (session or owner is None):
            what = "a stray session" if session else f"{workspace.directory}, with no marker"
            raise CrewError(f"{task_id} has no record, only {what}. Add --force to clear it.")
        repos = observe.repos_in(workspace)
        hand_in(config, workspace, repos)
        if options.dry_run:
            ahead = remove.preview(workspace, repos, force=options.force)
            return Cleanup(task_id, ahead.saves, refusal=ahead.refusal)
        presence.close(session)
        end_leftovers(workspace, repos, force=options.force)
        removal = remove.remove(workspace, repos, force=options.force)
        SessionFolder(workspace.slug).remove()
    log.info("task_cleaned", taskId=task_id)
    return Cleanup(task_id, removal.summary)


def _is_namesake(one: str, other: str) -> bool:
    return one != other and names.slug_of(one) == names.slug_of(other)
