"""Decides which tasks start, and why each of the others waits. It changes nothing."""

from collections.abc import Sequence
from functools import cached_property

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch import repairs, repeats, waits
from groundcrew.dispatch.chains import Chains
from groundcrew.dispatch.machine import Machine
from groundcrew.dispatch.neighbours import NotOurs
from groundcrew.dispatch.waits import Wait
from groundcrew.dispatch.workspaces import next_workspace
from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError, did_you_mean
from groundcrew.run import health, ledger
from groundcrew.run.handover import Handover
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot
from groundcrew.sources.protocol import Task
from groundcrew.sources.source import Listing


class Assignment(msgspec.Struct, frozen=True):
    task: Task
    profile: str
    # It is launched all the same, so that its source hears of the failure.
    launch_problem: str | None = None
    parent: Handover | None = None


class Plan(msgspec.Struct, frozen=True):
    assignments: list[Assignment]
    skips: dict[str, Wait]  # by task id, the most urgent first

    @property
    def config_mistake(self) -> Wait | None:
        """One that would fail every launch of a profile. It stops the whole tick."""
        return next((wait for wait in self.skips.values() if wait.cause == "bad-config"), None)

    @property
    def candidates(self) -> list[str]:
        """The tasks that start, or would if there were more slots."""
        queued = [task_id for task_id, wait in self.skips.items() if wait.reason == "slots-full"]
        return [assignment.task.id for assignment in self.assignments] + queued

    def require_sound_config(self) -> None:
        if mistake := self.config_mistake:
            raise CrewError(mistake.detail)


class Request(msgspec.Struct, frozen=True):
    """What a person asked for, beyond an ordinary tick."""

    named: bool = False
    force: bool = False
    agent: str | None = None
    # To follow-ups, which go ahead of new tasks.
    slots_promised: int = 0


def plan(listings: Sequence[Listing], now: Snapshot, machine: Machine, request: Request) -> Plan:
    planner = _Planner(listings, now, machine, request)
    offered = [(task, listing) for listing in listings for task in listing.tasks.values()]
    for task, listing in sorted(offered, key=lambda pair: -pair[0].priority):
        if request.force or not task.terminal:
            planner.consider(task, listing)
    for listing in listings:
        for malformed in listing.malformed:
            if malformed.task_id and malformed.task_id not in listing.tasks:
                planner.plan.skips[malformed.task_id] = waits.malformed(malformed.problem)
    return planner.plan


def foresee(listings: Sequence[Listing], now: Snapshot, config: Config, request: Request) -> Plan:
    """The plan that a tick would make, for a dry run and for status."""
    return plan(listings, repairs.once_made(now), Machine(config, may_sign=False), request)


class _Planner:
    def __init__(
        self, listings: Sequence[Listing], snapshot: Snapshot, machine: Machine, request: Request
    ) -> None:
        config = machine.config
        self.plan = Plan([], {})
        self._listings = {listing.source: listing for listing in listings}
        self._snapshot = snapshot
        self._agents = config.agents
        self._source_agents = {source.source_name: source.agent for source in config.sources}
        self._machine = machine
        self._request = request
        self._slots = config.settings.orchestrator.maximum_in_progress
        self._free_slots = self._slots - snapshot.slots_taken - request.slots_promised
        if not request.named:
            self._free_slots -= len(snapshot.ended_by_reboot)
        self._slug_holders = {slug: record.task_id for slug, record in snapshot.records.items()}
        self._held = machine.held_profiles(snapshot)
        self._unrecognized = set(snapshot.unrecognized)
        self._failures_ahead = {name: len(failed) for name, failed in snapshot.failures.items()}

    def consider(self, task: Task, listing: Listing) -> None:
        slug = names.slug_of(task.id)
        record = self._snapshot.record_of(task.id, slug)
        if record and not record.is_complete:
            return
        profile = self._or_its_fallback(self._route(task, listing.source))
        parent, unready = self._parent_of(task)
        listed = task
        if parent and not task.repos:
            task = msgspec.structs.replace(task, repos=tuple(parent.repos))
        if wait := (
            self._slug_objection(task, slug)
            or self._history_objection(listed, slug, listing.began)
            or self._task_objection(task)
            or unready
            or self._routing_objection(profile)
            or self._missing_repos(task)
            or self._repo_halt(task)
            or self._halt(profile)
            or self._hold(profile)
            or self._slot_objection()
            or self._launch_objection(task, record, profile)
            or self._lost_work(task, parent)
        ):
            self.plan.skips[task.id] = wait
            return
        _, launch_problem = self._machine.profile_problems(profile)
        self.plan.assignments.append(Assignment(listed, profile, launch_problem, parent))
        self._slug_holders[slug] = task.id
        if launch_problem:
            self._failures_ahead[profile] = self._failures_ahead.get(profile, 0) + 1

    def _parent_of(self, task: Task) -> tuple[Handover | None, Wait | None]:
        found = self._chains.parent_of(task) if task.after else None
        if self._request.force and (isinstance(found, Wait) or self._lost_work(task, found)):
            return self._chains.repos_only(task), None
        return (None, found) if isinstance(found, Wait) else (found, None)

    @cached_property
    def _chains(self) -> Chains:
        listed = {key: task for it in self._listings.values() for key, task in it.tasks.items()}
        sources, recall = self._source_agents, self._machine.handover
        return Chains(listed, self._snapshot, sources, recall, self._will_run)

    def _will_run(self, task: Task) -> bool:
        polled_at = self._listings[names.split_task_id(task.id)[0]].began
        return not self._history_objection(task, names.slug_of(task.id), polled_at)

    def _lost_work(self, task: Task, parent: Handover | None) -> Wait | None:
        why = parent and self._machine.lost_work(task.repos or parent.repos, parent)
        return Wait("blocked", why) if why else None

    def _route(self, task: Task, source: str) -> str:
        """Empty if nothing names a profile."""
        profiles = self._agents.profiles
        wanted = (
            self._request.agent or task.agent or self._source_agents[source] or self._agents.default
        )
        if wanted is None:
            return next(iter(profiles)) if self._request.force and len(profiles) == 1 else ""
        if wanted in profiles:
            return wanted
        return next((name for name in profiles if name.casefold() == wanted.casefold()), wanted)

    def _or_its_fallback(self, wanted: str) -> str:
        """The first along the fallbacks that is not held; `wanted` if there is none."""
        name, profiles = wanted, self._agents.profiles
        if name not in self._held or self._request.agent:
            return wanted
        for _ in profiles:  # they may go round in a circle
            name = (profiles[name].fallback if name in profiles else None) or name
            if name not in self._held:
                return name
        return wanted

    def _hold(self, profile: str) -> Wait | None:
        why = None if self._request.named else self._held.get(profile)
        return waits.ineligible(f"profile {profile} {why}") if why else None

    def _slug_objection(self, task: Task, slug: str) -> Wait | None:
        if not 0 < len(slug) <= names.MAX_SLUG_LENGTH:
            return waits.BAD_ID
        holder = self._slug_holders.get(slug)
        if holder and holder != task.id:
            return waits.slug_clash(slug, holder)
        if f"{slug}.json" in self._unrecognized:
            return waits.unrecognized_record(slug)
        session = self._snapshot.sessions.get(slug)
        if session and session.keeper:
            return waits.ineligible(str(NotOurs(names.session_name(slug), session.keeper)))
        return waits.stray_session(task.id) if session and holder is None else None

    def _history_objection(self, task: Task, slug: str, polled_at: str) -> Wait | None:
        ledgers = self._snapshot.ledgers
        if ledgers.unreadable and ledger.file_name(task.id) in ledgers.unreadable:
            return waits.ineligible(ledger.damage_report(task.id))
        if task.id not in ledgers.by_task and slug not in self._snapshot.records:
            return None  # as for nearly all of a long backlog
        memory = ledgers.of(task.id)
        if memory.owes_completion:
            return waits.OUTCOME_UNHEARD
        if self._request.named or memory.stranded or not task.ready:
            return None
        record = self._snapshot.record_of(task.id, slug)
        if record and record.merged is not None:
            return waits.was_merged(task.id)
        return repeats.why_held(task, ledger.last_run(memory, record), polled_at)

    def _task_objection(self, task: Task) -> Wait | None:
        if task.blocked and not self._request.force:
            return waits.blocked(task.blocked_reason)
        for repo in task.repos:
            if problem := self._machine.repo_name_problem(repo):
                return waits.ineligible(problem)
        return None

    def _routing_objection(self, profile: str) -> Wait | None:
        if not profile:
            return waits.UNROUTED
        if profile not in self._agents.profiles:
            return waits.unknown_profile(profile, did_you_mean(profile, self._agents.profiles))
        return None

    def _missing_repos(self, task: Task) -> Wait | None:
        missing = [repo for repo in task.repos if not self._machine.is_cloned(repo)]
        return Wait("repo-not-on-disk", ", ".join(missing)) if missing else None

    def _repo_halt(self, task: Task) -> Wait | None:
        failures = {} if self._request.named else self._snapshot.failures
        for repo in task.repos if failures else ():
            key = health.culprit("repo", repo)
            if report := health.halt_report(key, failures.get(key, [])):
                return waits.ineligible(report)
        return None

    def _halt(self, profile: str) -> Wait | None:
        if self._request.named or self._failures_ahead.get(profile, 0) < health.FAILURES_TO_HALT:
            return None
        report = health.halt_report(profile, self._snapshot.failures.get(profile, []))
        return waits.ineligible(report) if report else waits.agent_missing(profile)

    def _slot_objection(self) -> Wait | None:
        if self._request.force or len(self.plan.assignments) < self._free_slots:
            return None
        if self._free_slots > 0:
            return Wait("behind-others")
        return Wait("slots-full" if self._slots else "no-slots")

    def _launch_objection(self, task: Task, earlier: Record | None, profile: str) -> Wait | None:
        """Asked last, since only a task that is about to start is worth looking at the disk for."""
        config_problem, _ = self._machine.profile_problems(profile)
        if config_problem:
            return Wait("bad-config", config_problem)
        workspace = next_workspace(self._machine.config, task.id, earlier)
        if occupant := self._machine.occupant(workspace, named=self._request.named):
            return occupant
        fault = self._machine.fault(workspace, task.repos)
        return waits.ineligible(fault) if fault else None
