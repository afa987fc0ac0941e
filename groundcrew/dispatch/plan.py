"""Decides which tasks start, and why each of the others waits. It reads and writes nothing."""

from collections.abc import Mapping, Sequence
from typing import Literal

import msgspec

from groundcrew import names
from groundcrew.config.model import Config
from groundcrew.dispatch import repeats
from groundcrew.dispatch.situation import Situation
from groundcrew.errors import did_you_mean
from groundcrew.run import health, ledger
from groundcrew.sources.protocol import Task
from groundcrew.sources.source import Listing

SkipReason = Literal["repo-not-on-disk", "slots-full", "claim-rejected", "ineligible"]
BLOCKED = "blocked"


class Skip(msgspec.Struct, frozen=True):
    reason: SkipReason
    detail: str | None = None


class Assignment(msgspec.Struct, frozen=True):
    task: Task
    profile: str


class Plan(msgspec.Struct, frozen=True):
    assignments: list[Assignment]
    skips: dict[str, Skip]  # by task id, the most urgent first


class Request(msgspec.Struct, frozen=True):
    """What a person asked for, beyond an ordinary tick."""

    named: bool = False
    force: bool = False
    agent: str | None = None


class Host(msgspec.Struct, frozen=True):
    """What is on this machine, for the repos and profiles in question."""

    bad_repo_names: Mapping[str, str] = {}
    missing_repos: frozenset[str] = frozenset()
    missing_agents: frozenset[str] = frozenset()


def plan(
    listings: Sequence[Listing], situation: Situation, config: Config, host: Host, request: Request
) -> Plan:
    planner = _Planner(situation, config, host, request)
    offered = [(task, listing) for listing in listings for task in listing.tasks.values()]
    for task, listing in sorted(offered, key=lambda pair: -pair[0].priority):
        if request.force or not task.terminal:
            planner.consider(task, listing)
    for listing in listings:
        for malformed in listing.malformed:
            if malformed.task_id and malformed.task_id not in listing.tasks:
                detail = f"malformed: {malformed.problem}"
                planner.plan.skips[malformed.task_id] = Skip("ineligible", detail)
    return planner.plan


class _Planner:
    def __init__(self, situation: Situation, config: Config, host: Host, request: Request) -> None:
        self.plan = Plan([], {})
        self._situation = situation
        self._agents = config.agents
        self._source_agents = {source.source_name: source.agent for source in config.sources}
        self._host = host
        self._request = request
        self._free_slots = config.settings.orchestrator.maximum_in_progress - situation.slots_taken
        self._slug_holders = {slug: record.task_id for slug, record in situation.records.items()}
        self._unrecognized = set(situation.unrecognized)
        self._failures_ahead = {name: len(failed) for name, failed in situation.failures.items()}

    def consider(self, task: Task, listing: Listing) -> None:
        slug = names.slug_of(task.id)
        record = self._situation.record_of(task.id, slug)
        if record and record.state != "complete":
            return
        profile = self._route(task, listing.source)
        if skip := self._why_skip(task, slug, profile, listing.began):
            self.plan.skips[task.id] = skip
        elif profile:
            self.plan.assignments.append(Assignment(task, profile))
            self._slug_holders[slug] = task.id
            self._free_slots -= 1
            if profile in self._host.missing_agents:
                self._failures_ahead[profile] = self._failures_ahead.get(profile, 0) + 1

    def _why_skip(self, task: Task, slug: str, profile: str | None, polled_at: str) -> Skip | None:
        if objection := (
            self._slug_objection(task, slug)
            or self._history_objection(task, slug, polled_at)
            or self._task_objection(task)
            or self._routing_objection(profile)
        ):
            return Skip("ineligible", objection)
        if missing := [repo for repo in task.repos if repo in self._host.missing_repos]:
            return Skip("repo-not-on-disk", ", ".join(missing))
        if profile and (halt := self._halt(profile)):
            return Skip("ineligible", halt)
        if self._free_slots <= 0 and not self._request.force:
            return Skip("slots-full")
        return None

    def _route(self, task: Task, source: str) -> str | None:
        profiles = self._agents.profiles
        wanted = (
            self._request.agent or task.agent or self._source_agents[source] or self._agents.default
        )
        if wanted is None:
            return next(iter(profiles)) if self._request.force and len(profiles) == 1 else None
        if wanted in profiles:
            return wanted
        return next((name for name in profiles if name.casefold() == wanted.casefold()), wanted)

    def _slug_objection(self, task: Task, slug: str) -> str | None:
        if not 0 < len(slug) <= names.MAX_SLUG_LENGTH:
            return f"its id must give a slug of 1 to {names.MAX_SLUG_LENGTH} letters and digits"
        holder = self._slug_holders.get(slug)
        if holder and holder != task.id:
            return f"its slug {slug} clashes with that of {holder}; clean that task up first"
        if f"{slug}.json" in self._unrecognized:
            return f"runs/{slug}.json in the state folder is no run record; check it, then move it"
        if holder is None and slug in self._situation.sessions:
            return (
                f"a stray session {names.session_name(slug)} exists; "
                f"`crew cleanup {task.id} --force` closes it"
            )
        return None

    def _history_objection(self, task: Task, slug: str, polled_at: str) -> str | None:
        ledgers = self._situation.ledgers
        if ledgers.unreadable and ledger.file_name(task.id) in ledgers.unreadable:
            return ledger.damage_report(task.id)
        if task.id not in ledgers.by_task and slug not in self._situation.records:
            return None  # as for nearly all of a long backlog
        memory = ledgers.of(task.id)
        if memory.owes_completion:
            return "its source has yet to hear how its last run ended"
        if self._request.named or memory.stranded or not task.ready:
            return None
        last = ledger.last_run(memory, self._situation.record_of(task.id, slug))
        return repeats.why_held(task, last, polled_at)

    def _task_objection(self, task: Task) -> str | None:
        if task.blocked and not self._request.force:
            return f"{BLOCKED}: {task.blocked_reason}" if task.blocked_reason else BLOCKED
        bad_names = self._host.bad_repo_names
        return next((bad_names[repo] for repo in task.repos if repo in bad_names), None)

    def _routing_objection(self, profile: str | None) -> str | None:
        if profile is None:
            return "no agent is routed to it; name one on the task, or set agents.default"
        if profile not in self._agents.profiles:
            near = did_you_mean(profile, self._agents.profiles)
            return f'no agent profile is named "{profile}".{near}'
        return None

    def _halt(self, profile: str) -> str | None:
        if self._request.named or self._failures_ahead.get(profile, 0) < health.FAILURES_TO_HALT:
            return None
        streak = self._situation.failures.get(profile, [])
        return health.halt_report(profile, streak) or f"profile {profile}'s executable is missing"
