"""The run record, and the only ways in which its state may change."""

from collections.abc import Sequence
from typing import Literal

import msgspec

from groundcrew.foundation import clock, names
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.files import Stored
from groundcrew.run.checks import Check, Delivery
from groundcrew.run.ending import Ending, Outcome
from groundcrew.run.following import Following, Untold
from groundcrew.run.stacking import Base, Merged, Rebased

State = Literal["provisioning", "running", "paused", "complete"]

_NEXT_STATES: dict[State, tuple[State, ...]] = {
    "provisioning": ("running", "complete"),
    "running": ("running", "paused", "complete"),  # running again: a dead agent is resumed
    "paused": ("running", "complete"),
    "complete": (),  # what follows is another run: see `follow_up`
}
_LAUNCH_EVENTS = ("launched", "resumed", "adopted")
AGENT_ENDED = "agent_ended"
MOST_FAILED_REBASES = 2


class Artifact(Stored):
    kind: str
    locator: str
    title: str | None = None
    repo: str | None = None


class Event(Stored):
    ts: str
    event: str
    detail: str | None = None


class Record(Stored, kw_only=True):
    version: Literal[1]
    task_id: str
    run_id: str
    source: str
    agent_profile: str
    state: State
    outcome: Outcome | None = None
    reason: str | None = None
    resume_count: int
    session_name: str
    session_id: str | None = None
    workspace_directory: str
    repos: list[str]
    artifacts: list[Artifact]
    events: list[Event]

    # The rest is ours alone, so a record that another implementation wrote has none of it.
    title: str = ""
    description: str = ""
    message: str | None = None
    # The boot that its agent was launched in, until a reboot cannot be what ended that agent.
    boot: str | None = None
    # By kind of limit: how much it had used when that last paused it.
    limits_reached: dict[str, float] = {}
    # Why it is paused, if it is for a limit.
    at_limit: str | None = None
    # It is paused only because its worker was stopped, so a tick resumes it.
    shut_down: bool = False
    # Where its conversation began, as a path from the workspace.
    start_folder: str = ""
    # As they were at dispatch, so that a change of config cannot orphan the run.
    config_file: str | None = None
    base_directory: str | None = None
    branch: str | None = None
    # The fingerprint of the task's listing, and whether its source had kept it ready since the
    # run before.
    listing: str | None = None
    repeat: bool = False
    # Repos that `repo add` began and has not finished.
    adding: list[str] = []
    # Repos that its agent added, and that neither the task nor a person has asked for.
    agents_repos: list[str] = []
    # Restored from the attic: the source has not heard of it since, so resuming claims it.
    unclaimed: bool = False
    # How it had ended before it was restored, which still holds until an agent is launched.
    restored_outcome: Outcome | None = None
    # A follow-up's claim, until the source answers it; and a message that no agent has been given.
    claiming: bool = False
    feedback: str | None = None
    # Crew wrote that message itself, so a tick sees to the launch.
    launch_owed: bool = False
    following: Following | None = None
    # The task that it comes after, and by repo what it was handed.
    after: str | None = None
    bases: dict[str, Base] = {}
    # As in its `Ending`.
    commits: dict[str, str] | None = None
    defaults: dict[str, str] = {}
    # The `commits` of the delivery that a follow-up builds on.
    earlier_commits: dict[str, str] = {}
    # By repo, what `crew merge` last set out to do.
    merging: dict[str, Merged] = {}
    # By repo, once all of its work has been merged. `dispatch/finishing.py` does the rest.
    merged: dict[str, Merged] | None = None
    # By repo, until its branch and its record both have the new commits.
    rebased: dict[str, Rebased] = {}
    # By repo, the commits of earlier tasks that it has been rebased off.
    left_behind: dict[str, list[str]] = {}
    delivery: Delivery | None = None
    checks: list[Check] = []
    check_failures: int = 0
    # No `crew done` has yet passed on the latest result.
    check_unheard: bool = False
    # Its latest nudge has been noted, and Enter not yet pressed.
    typing: bool = False
    # While provisioning: what a rollback may undo, and the completed run that it puts back.
    new_branches: list[str] = []
    inherited_workspace: bool = False
    replaces: "Record | None" = None

    @classmethod
    def new(cls, task_id: str, profile: str, workspace_directory: str) -> "Record":
        return cls(
            version=1,
            task_id=task_id,
            run_id=names.new_run_id(),
            source=names.split_task_id(task_id)[0],
            agent_profile=profile,
            state="provisioning",
            resume_count=0,
            session_name=names.session_name(names.slug_of(task_id)),
            workspace_directory=workspace_directory,
            repos=[],
            artifacts=[],
            events=[Event(ts=clock.now(), event="claimed")],
        )

    @property
    def slug(self) -> str:
        return names.slug_of(self.task_id)

    @property
    def is_complete(self) -> bool:
        return self.state == "complete"

    @property
    def untold(self) -> Untold | None:
        return self.following.untold if self.following else None

    @property
    def is_empty_delivery(self) -> bool:
        return self.commits == {}

    @property
    def outdated_bases(self) -> dict[str, Base]:
        own = ((repo, base) for repo, base in self.bases.items() if repo in self.repos)
        moved = ((repo, base) for repo, base in own if base.merged or base.moved_to)
        return {repo: base for repo, base in moved if base.failed_rebases < MOST_FAILED_REBASES}

    @property
    def is_due_a_rebase(self) -> bool:
        return self.outcome == "delivered" and self.merged is None and bool(self.outdated_bases)

    @property
    def latest_checks(self) -> list[Check]:
        """One for each repo."""
        return list({check.repo: check for check in self.checks}.values())

    @property
    def was_launched(self) -> bool:
        return self.state != "provisioning"

    @property
    def cleanup_outcome(self) -> Outcome | None:
        """What its source would be told by a cleanup, if anything."""
        return None if self.is_complete or self.unclaimed else self.restored_outcome or "stopped"

    @property
    def all_repos(self) -> list[str]:
        return self.repos + self.adding

    @property
    def log_fields(self) -> dict[str, object]:
        return {
            "taskId": self.task_id,
            "runId": self.run_id,
            "sessionId": self.session_id,
            "source": self.source,
        }

    @property
    def launched_at(self) -> float:
        return clock.epoch((self.latest(*_LAUNCH_EVENTS) or self.events[0]).ts)

    @property
    def completed_at(self) -> str:
        return (self.latest("completed") or self.events[-1]).ts

    @property
    def known_dead(self) -> bool:
        """Whether the end of its latest launch has been noted."""
        latest = self.latest(AGENT_ENDED, *_LAUNCH_EVENTS)
        return latest is not None and latest.event == AGENT_ENDED

    def seconds_launched(self, until: float) -> float | None:
        """From each launch to its pause, completion or death; None if there was no launch."""
        spans, began = [], None
        for event in self.events:
            if event.event in _LAUNCH_EVENTS:
                began = clock.epoch(event.ts)
            elif began is not None and event.event in ("paused", "completed", AGENT_ENDED):
                spans.append(clock.epoch(event.ts) - began)
                began = None
        if began is not None:
            spans.append(until - began)
        return round(sum(max(span, 0) for span in spans), 3) if spans else None

    def latest(self, *kinds: str) -> Event | None:
        return next((event for event in reversed(self.events) if event.event in kinds), None)

    def note(self, event: str, detail: str | None = None) -> None:
        self.events.append(Event(ts=clock.now(), event=event, detail=detail))

    def start_running(self, how: Literal["launched", "resumed", "adopted"]) -> None:
        self._enter("running")
        if how == "resumed":
            self.resume_count += 1
        self.feedback, self.restored_outcome, self.launch_owed = None, None, False
        if (following := self.following) and (untold := following.untold):
            heard = following.heard + untold.keys
            self.following = msgspec.structs.replace(following, heard=heard, untold=None)
        self.note(how)

    def take_feedback(self, message: str) -> None:
        """It replaces a person's message that no agent was given, but never one of crew's."""
        last = self.latest("feedback", "followed_up")
        is_added = self.feedback and last and last.event == "followed_up"
        self.feedback = f"{message}\n\n{self.feedback}" if is_added else message
        self.note("feedback", message)

    def take_checks(self, results: Sequence[Check]) -> None:
        self.checks, self.delivery, self.check_unheard = [*self.checks, *results], None, True
        for result in results:
            self.note("checked", result.summary)

    def pause(self, reason: str | None) -> None:
        self._enter("paused")
        self.note("paused", reason)

    def complete(self, ending: Ending) -> None:
        self._enter("complete")
        self.claiming, self.feedback, self.restored_outcome = False, None, None
        self.launch_owed = False
        if (following := self.following) and (untold := following.untold):
            self.following = msgspec.structs.replace(following, rounds=untold.rounds, untold=None)
            self.checks = untold.checks
        self.outcome, self.reason, self.message = ending.outcome, ending.reason, ending.message
        self.commits, self.delivery = ending.commits, None
        self.defaults = self.defaults | ending.defaults
        self.note("completed", ending.outcome + (f": {ending.message}" if ending.message else ""))

    @property
    def last_commits(self) -> dict[str, str]:
        """By repo, what the task last delivered, in this run or an earlier one."""
        return self.earlier_commits | (self.commits or {})

    def follow_up(self) -> "Record":
        """A new run in the same workspace, with this one's history, paused until it is launched."""
        later = self._reopened(run_id=names.new_run_id(), repeat=True, unclaimed=False)
        later.claiming, later.checks = True, []
        later.note("claimed", f"follows {self.run_id}")
        return later

    def following_after(self) -> Following | None:
        """For its next run. Rounds are counted anew, unless crew itself begins that run."""
        if self.following is None:
            return None
        if self.merged is not None:  # so any further work needs a new pull request
            return Following(ungated=self.following.ungated)
        delivered = self.following.delivered if self.commits is None else list(self.commits)
        return msgspec.structs.replace(self.following, delivered=delivered, rounds=0, file=None)

    def restored(self, repos: list[str]) -> "Record":
        back = self._reopened(repos=repos, adding=[], unclaimed=True, claiming=False)
        back.restored_outcome = self.outcome or self.restored_outcome
        back.note("restored")
        return back

    def _reopened(self, **changes: object) -> "Record":
        later = msgspec.structs.replace(self, events=list(self.events), **changes)
        later.following, later.launch_owed = self.following_after(), False
        later.earlier_commits = self.last_commits
        later.outcome = later.reason = later.message = later.commits = later.delivery = None
        later.check_failures, later.check_unheard, later.merged = 0, False, None
        later.state, later.rebased, later.merging = "running", {}, {}
        later._enter("paused")
        return later

    def _enter(self, state: State) -> None:
        if state not in _NEXT_STATES[self.state]:
            raise CrewError(f"{self.task_id} is {self.state}, so it cannot become {state}.")
        self.state, self.at_limit, self.shut_down = state, None, False
        self.new_branches, self.inherited_workspace, self.replaces = [], False, None
