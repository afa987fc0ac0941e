"""Acts on the plan: admits tasks to slots, then claims, provisions and launches each."""

import os
import time
from collections import Counter
from collections.abc import Sequence
from functools import partial

import msgspec

from groundcrew import names
from groundcrew.config.model import Config
from groundcrew.dispatch import changes, claims, provisioning, situation
from groundcrew.dispatch.plan import Assignment, Host, Request, Skip, SkipReason, plan
from groundcrew.dispatch.situation import Situation
from groundcrew.dispatch.workspaces import roll_back, workspace_of
from groundcrew.errors import CrewError, describe
from groundcrew.locks import Lock
from groundcrew.log import Log
from groundcrew.parallel import Job, map_parallel
from groundcrew.run import health, ledger, store, writeback
from groundcrew.run.record import Ending, Record
from groundcrew.session import launch, presence
from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import Session
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.source import Listing
from groundcrew.workspace import marker
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.model import workspace_for

# A refused claim leaves its slot to the next task, but a source that refuses every one must not be
# asked for its whole backlog at each tick.
REFUSALS_A_TICK: dict[SkipReason, int] = {"claim-rejected": 20, "ineligible": 3}
_SOURCE_SET_ASIDE = Skip("ineligible", "its source is not taking claims; the next tick tries again")

log = Log("dispatch")


class _Admitted(msgspec.Struct, frozen=True):
    record: Record
    lock: Lock
    old_session: Session | None


class Dispatcher:
    """Serves one poll. `launches` go on in the background; each gives why it failed, or None."""

    def __init__(self, config: Config, backlog: Backlog, host: Host, request: Request) -> None:
        self.launches: list[Job[str | None]] = []
        self._config = config
        self._backlog = backlog
        self._host = host
        self._request = request
        self._clones = Clones(config.settings.git, config.base_directory)
        self._refused: dict[str, Skip] = {}
        self._refusals: Counter[tuple[str, SkipReason]] = Counter()

    def dispatch(self, listings: Sequence[Listing]) -> dict[str, Skip]:
        """Returns why the other tasks wait, as soon as every claim is answered."""
        while True:
            refusals = len(self._refused)
            admitted, skips = self._admit([self._unrefused(listing) for listing in listings])
            self._clones.prefetch({repo for each in admitted for repo in each.record.repos})
            map_parallel(self._claim_in_turn, self._lanes(admitted))
            if len(self._refused) == refusals:
                return self._refused | skips
            for task_id, skip in skips.items():
                if skip.reason == "slots-full" and self._is_set_aside(task_id):
                    self._refused[task_id] = _SOURCE_SET_ASIDE

    def _is_set_aside(self, task_id: str) -> bool:
        source = names.split_task_id(task_id)[0]
        return any(self._refusals[source, why] >= most for why, most in REFUSALS_A_TICK.items())

    def _unrefused(self, listing: Listing) -> Listing:
        tasks = {key: task for key, task in listing.tasks.items() if key not in self._refused}
        return msgspec.structs.replace(listing, tasks=tasks)

    def _admit(self, listings: Sequence[Listing]) -> tuple[list[_Admitted], dict[str, Skip]]:
        """A `provisioning` record is what takes a slot, so counting and writing are one step."""
        profiles = self._config.agents.profiles
        missing = frozenset(name for name in profiles if launch.missing_agent(self._config, name))
        host = msgspec.structs.replace(self._host, missing_agents=missing)
        with Lock("admission"):
            now = situation.survey()
            decided = plan(listings, now, self._config, host, self._request)
            for profile in {assignment.profile for assignment in decided.assignments}:
                launch.check_config(self._config, profile)
            seats = [self._seat(assignment, now) for assignment in decided.assignments]
        return [seat for seat in seats if seat], decided.skips

    def _seat(self, assignment: Assignment, now: Situation) -> _Admitted | None:
        task_id = assignment.task.id
        slug = names.slug_of(task_id)
        lock = store.lock(slug)
        # The lock's last holder may have changed what the plan was made from.
        try:
            if lock.acquire(wait=False) and _is_unchanged(task_id, slug, now):
                record = self._new_record(assignment, now.records.get(slug), now)
                store.save(record)
                return _Admitted(record, lock, now.sessions.get(slug))
            self._refused[task_id] = Skip("ineligible", "another command is working on it")
        except (OSError, CrewError) as error:
            self._refused[task_id] = Skip("ineligible", describe(error))
        lock.release()
        return None

    def _new_record(self, assignment: Assignment, earlier: Record | None, now: Situation) -> Record:
        config, task = self._config, assignment.task
        workspace = workspace_of(config, earlier) if earlier else workspace_for(config, task.id)
        inherited = os.path.lexists(workspace.directory)
        if inherited and not earlier:
            found = marker.read(workspace.directory)
            if found and found.task_id != task.id:
                raise CrewError(f"its slug clashes with {found.task_id}, in {workspace.directory}")
        return msgspec.structs.replace(
            Record.new(task.id, assignment.profile, str(workspace.directory)),
            repos=list(dict.fromkeys([*task.repos, *(earlier.repos if earlier else ())])),
            title=task.title,
            description=task.description,
            config_file=str(config.file),
            base_directory=str(workspace.base),
            branch=workspace.branch,
            listing=task.fingerprint,
            repeat=ledger.is_repeat(now.ledgers.of(task.id), earlier),
            inherited_workspace=inherited,
            replaces=earlier,
        )

    def _lanes(self, admitted: list[_Admitted]) -> list[list[_Admitted]]:
        """Claims that may not overlap share a lane, in order of priority."""
        lanes: dict[str, list[_Admitted]] = {}
        for each in admitted:
            record = each.record
            alone = self._backlog.sources[record.source].concurrent_updates
            lanes.setdefault(record.task_id if alone else record.source, []).append(each)
        return list(lanes.values())

    def _claim_in_turn(self, lane: list[_Admitted]) -> None:
        for each in lane:
            try:
                if refusal := self._claim(each.record):
                    claims.withdraw(each.record)
            except Exception as error:  # a watcher lives on, so the lock must be given up
                refusal = Skip("ineligible", describe(error))
            if refusal:
                self._refused[each.record.task_id] = refusal
                each.lock.release()
            else:
                self.launches.append(Job(partial(self._launch, each)))

    def _claim(self, record: Record) -> Skip | None:
        if self._is_set_aside(record.task_id):
            return _SOURCE_SET_ASIDE
        if refusal := claims.claim(self._backlog, record):
            self._refusals[record.source, refusal.reason] += 1
        return refusal

    def _launch(self, admitted: _Admitted) -> str | None:
        record, stage = admitted.record, "provision"
        try:
            presence.close(admitted.old_session)
            self._provision(record)
            stage = "launch"
            provisioning.start_agent(self._config, record)
        except Exception as error:  # whatever it is, the source must hear of it
            return self._fail(record, stage, describe(error))
        finally:
            admitted.lock.release()
        return None

    def _provision(self, record: Record) -> None:
        workspace = workspace_of(self._config, record)
        has_branch = self._clones.has_branch
        record.new_branches = [r for r in record.repos if not has_branch(r, workspace.branch)]
        if record.new_branches:
            store.save(record)
        marker.write(workspace, record.repos)
        provisioning.add_worktrees(self._config, workspace, record.repos, self._clones)

    def _fail(self, record: Record, stage: str, why: str) -> str:
        problem = f"{record.task_id}: {stage} failed: {why}"
        log.error(f"{stage}_failed", problem, **record.log_fields)
        try:
            # tmux may have failed, or the record's write, with the agent already at work.
            if record.state == "running" or SessionFolder(record.slug).has_started(record.run_id):
                return problem
            self._undo(record)
            ending = Ending(outcome="failed", reason=stage, message=why)
            writeback.complete(record, ending, self._backlog.update)
            failure = health.Failure(task_id=record.task_id, launched_at=time.time(), why=why[:200])
            health.note_failure(record.agent_profile, failure)
            changes.announce(self._config, record)
        except (OSError, CrewError) as error:
            message = f"{record.task_id}: the next tick will clear it: {describe(error)}"
            log.error("rollback_failed", message, **record.log_fields)
        return problem

    def _undo(self, record: Record) -> None:
        """A workspace that cannot be removed safely stays; the run fails all the same."""
        try:
            roll_back(self._config, record)
        except CrewError as error:
            log.warn("rollback_refused", f"{record.task_id}: {error}", **record.log_fields)
        else:
            if not record.inherited_workspace:
                record.repos = []  # or a cleanup would delete a branch that was there before


def _is_unchanged(task_id: str, slug: str, then: Situation) -> bool:
    return store.load(slug) == then.records.get(slug) and ledger.load(task_id) == then.ledgers.of(
        task_id
    )
