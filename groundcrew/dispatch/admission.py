"""Admits tasks to slots. Counting them and writing the record that takes one are a single step."""

import os
from collections.abc import Sequence

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch import waits
from groundcrew.dispatch.machine import Machine
from groundcrew.dispatch.plan import Assignment, Request, plan
from groundcrew.dispatch.waits import Wait
from groundcrew.dispatch.workspaces import next_workspace
from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.locks import Lock
from groundcrew.run import ledger, store
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot, take_snapshot
from groundcrew.session.presence import Session
from groundcrew.sources.source import Listing
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import Workspace


class Seat(msgspec.Struct, frozen=True):
    """A saved `provisioning` record. Whoever is handed it must release its lock."""

    record: Record
    lock: Lock
    old_session: Session | None


class Admission(msgspec.Struct, frozen=True):
    seats: list[Seat]
    # Those that the plan left waiting, and those that it chose but could not be seated.
    waiting: dict[str, Wait]
    unseated: dict[str, Wait]


def admit(listings: Sequence[Listing], machine: Machine, request: Request) -> Admission:
    with Lock("admission"):
        now = take_snapshot()
        decided = plan(listings, now, machine, request)
        decided.require_sound_config()
        admission = Admission([], decided.skips, {})
        for assignment in decided.assignments:
            try:
                admission.seats.append(_seat(machine.config, assignment, now))
            except (OSError, CrewError) as error:
                admission.unseated[assignment.task.id] = waits.ineligible(describe(error))
    return admission


def branches_to_make(clones: Clones, repos: Sequence[str], workspace: Workspace) -> list[str]:
    """The repos in which a rollback may delete the task's branch."""
    return [repo for repo in repos if not clones.has_branch(repo, workspace.branch)]


def _seat(config: Config, assignment: Assignment, now: Snapshot) -> Seat:
    task_id = assignment.task.id
    slug = names.slug_of(task_id)
    lock = store.lock(slug)
    try:
        # The lock's last holder may have changed what the plan was made from.
        if not (lock.acquire(wait=False) and _is_unchanged(task_id, slug, now)):
            raise CrewError("another command is working on it")
        record = _new_record(config, assignment, now.records.get(slug), now)
        store.save(record)
    except BaseException:
        lock.release()
        raise
    return Seat(record, lock, now.sessions.get(slug))


def _is_unchanged(task_id: str, slug: str, then: Snapshot) -> bool:
    same_record = store.load(slug) == then.records.get(slug)
    return same_record and ledger.load(task_id) == then.ledgers.of(task_id)


def _new_record(
    config: Config, assignment: Assignment, earlier: Record | None, now: Snapshot
) -> Record:
    task, parent = assignment.task, assignment.parent
    workspace = next_workspace(config, task.id, earlier)
    wanted = task.repos or (parent.repos if parent else ())
    repos = list(dict.fromkeys([*wanted, *(earlier.repos if earlier else ())]))
    # A chained task that names no repo takes its parent's, and with them what that agent added.
    added = {repo for run in (earlier, parent) if run for repo in run.agents_repos}
    agents_repos = [repo for repo in repos if repo in added and repo not in task.repos]
    bases = dict(parent.work) if parent else {}
    if earlier:  # the branches that it has made stay where they began
        bases = {repo: it for repo, it in bases.items() if repo not in earlier.repos}
        bases |= {repo: it for repo, it in earlier.bases.items() if repo in earlier.repos}
    clones = Clones(config.settings.git, workspace.base)
    return msgspec.structs.replace(
        Record.new(task.id, assignment.profile, str(workspace.directory)),
        repos=repos,
        agents_repos=agents_repos,
        defaults=dict(earlier.defaults) if earlier else {},
        earlier_commits=earlier.last_commits if earlier else {},
        title=task.title,
        description=task.description,
        config_file=str(config.file),
        base_directory=str(workspace.base),
        branch=workspace.branch,
        after=parent.task_id if parent else None,
        bases=bases,
        following=earlier.following_after() if earlier else None,
        listing=task.fingerprint,
        repeat=ledger.is_repeat(now.ledgers.of(task.id), earlier),
        new_branches=branches_to_make(clones, repos, workspace),
        inherited_workspace=os.path.lexists(workspace.directory),
        replaces=earlier,
    )
