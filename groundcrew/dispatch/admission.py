"""Admits tasks to slots. Counting them and writing the record that takes one are a single step."""

import os
from collections.abc import Sequence

import msgspec

from groundcrew import names
from groundcrew.config.model import Config
from groundcrew.dispatch import situation
from groundcrew.dispatch.plan import Assignment, Host, Request, Skip, plan
from groundcrew.dispatch.situation import Situation
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.errors import CrewError, describe
from groundcrew.locks import Lock
from groundcrew.run import ledger, store
from groundcrew.run.record import Record
from groundcrew.session import launch
from groundcrew.session.presence import Session
from groundcrew.sources.source import Listing
from groundcrew.workspace import marker
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import Workspace, workspace_for


class Seat(msgspec.Struct, frozen=True):
    """A saved `provisioning` record. Whoever is handed it must release its lock."""

    record: Record
    lock: Lock
    old_session: Session | None


class Admission(msgspec.Struct, frozen=True):
    seats: list[Seat]
    # Those that the plan left waiting, and those that it chose but could not be seated.
    waiting: dict[str, Skip]
    unseated: dict[str, Skip]


def admit(config: Config, listings: Sequence[Listing], host: Host, request: Request) -> Admission:
    missing = (name for name in config.agents.profiles if launch.missing_agent(config, name))
    host = msgspec.structs.replace(host, missing_agents=frozenset(missing))
    with Lock("admission"):
        now = situation.survey()
        decided = plan(listings, now, config, host, request)
        for profile in {assignment.profile for assignment in decided.assignments}:
            launch.check_config(config, profile)
        admission = Admission([], decided.skips, {})
        for assignment in decided.assignments:
            try:
                admission.seats.append(_seat(config, assignment, now))
            except (OSError, CrewError) as error:
                admission.unseated[assignment.task.id] = Skip("ineligible", describe(error))
    return admission


def branches_to_make(clones: Clones, repos: Sequence[str], workspace: Workspace) -> list[str]:
    """The repos in which a rollback may delete the task's branch."""
    return [repo for repo in repos if not clones.has_branch(repo, workspace.branch)]


def _seat(config: Config, assignment: Assignment, now: Situation) -> Seat:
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


def _is_unchanged(task_id: str, slug: str, then: Situation) -> bool:
    same_record = store.load(slug) == then.records.get(slug)
    return same_record and ledger.load(task_id) == then.ledgers.of(task_id)


def _new_record(
    config: Config, assignment: Assignment, earlier: Record | None, now: Situation
) -> Record:
    task = assignment.task
    workspace = workspace_of(config, earlier) if earlier else workspace_for(config, task.id)
    inherited = os.path.lexists(workspace.directory)
    if inherited and not earlier:
        found = marker.read(workspace.directory)
        if found and found.task_id != task.id:
            raise CrewError(f"its slug clashes with {found.task_id}, in {workspace.directory}")
    repos = list(dict.fromkeys([*task.repos, *(earlier.repos if earlier else ())]))
    clones = Clones(config.settings.git, workspace.base)
    return msgspec.structs.replace(
        Record.new(task.id, assignment.profile, str(workspace.directory)),
        repos=repos,
        title=task.title,
        description=task.description,
        config_file=str(config.file),
        base_directory=str(workspace.base),
        branch=workspace.branch,
        listing=task.fingerprint,
        repeat=ledger.is_repeat(now.ledgers.of(task.id), earlier),
        new_branches=branches_to_make(clones, repos, workspace),
        inherited_workspace=inherited,
        replaces=earlier,
    )
