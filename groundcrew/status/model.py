"""What status knows. Encoded as it is, this is version 1 of `crew status --json`."""

import shlex
from typing import Literal

from groundcrew.agents.transcripts.model import Usage
from groundcrew.dispatch.past import Parting, Work
from groundcrew.dispatch.waits import Cause, Wait
from groundcrew.foundation.files import Stored
from groundcrew.run.activity import Kind
from groundcrew.run.checks import Check
from groundcrew.run.ending import Outcome
from groundcrew.run.record import Artifact, Event, State
from groundcrew.workspace.model import RemovalPreview
from groundcrew.workspace.observe import Observed
from groundcrew.workspace.standing.model import Standing

# The one word for how a run is doing: its `Condition`, told more finely.
ShownCondition = Literal[
    "provisioning",
    "running",
    "quiet",
    "dead",
    "interrupted",
    "unknown",
    "paused",
    "delivered",
    "failed",
    "stopped",
]
ProblemKind = Literal[
    "logged-out",
    "asking",
    "stalled",
    "dead",
    "quiet",
    "failed",
    "interrupted",
    "pull-request",
    "unconfirmed",
    "empty",
    "conflict",
    "limit",
    "dirty",
    "missing",
    "unsynced",
    "denied",
    "refused",
    "writeback",
    "collision",
    "stray",
    "unrecorded",
    "foreign",
    "unrecognized",
    "halted",
    "forge",
    "tmux",
    "bundle",
]


class Problem(Stored, kw_only=True):
    kind: ProblemKind
    message: str
    command: str
    task_ids: list[str] = []
    last_lines: list[str] = []
    output_file: str | None = None
    config_line: str | None = None


class Reported(Stored, kw_only=True):
    """What crew was told, by the agent or by a person. Nothing here has been checked."""

    artifacts: list[Artifact]
    progress: str | None = None
    message: str | None = None


class ActivityView(Stored, kw_only=True):
    """What a live agent, or its CLI, reports that it is doing."""

    kind: Kind
    since: str
    detail: str | None = None
    until: str | None = None
    in_dialog: bool = False
    used_percent: float | None = None
    # Why crew cannot keep it moving.
    trouble: str | None = None


class ForgeCheck(Stored, kw_only=True):
    name: str
    state: str
    url: str | None = None


class ReviewView(Stored, kw_only=True):
    author: str | None = None
    verdict: str
    ts: str
    # Why it does not reach the agent.
    withheld: str | None = None


class PullView(Stored, kw_only=True):
    """One repo's pull request, as its forge showed it to the last tick that got an answer."""

    repo: str
    state: Literal["unpublished", "no-forge", "unknown", "open", "merged", "closed"]
    forge: str | None = None
    number: int | None = None
    url: str | None = None
    seen_at: str | None = None
    # Why there is nothing newer.
    unknown: str | None = None
    head: str | None = None
    base: str | None = None
    # The default branch, while the work of a merged one is not known to be on it.
    not_yet_on: str | None = None
    lacks_delivery: bool = False
    conflict: str | None = None
    checks: list[ForgeCheck] = []
    checks_seen_at: str | None = None
    reviews: list[ReviewView] = []

    @property
    def brief(self) -> str:
        """Such as `open, red`, for a row."""
        if self.not_yet_on:
            return f"merged, not seen on {self.not_yet_on}"
        if self.unknown or self.state != "open":
            return "unknown" if self.unknown else self.state
        faults = {
            "conflict": self.conflict == "yes",
            "red": any(check.state == "failed" for check in self.checks),
        }
        return ", ".join(["open", *(word for word, holds in faults.items() if holds)])


class RunView(Stored, kw_only=True):
    task_id: str
    title: str
    run_id: str
    agent_profile: str
    state: State
    outcome: Outcome | None = None
    reason: str | None = None
    condition: ShownCondition
    since: str
    activity: ActivityView | None = None
    session_name: str
    session: Literal["alive", "none", "unknown"]
    workspace_directory: str
    after: str | None = None
    observed: list[Observed]
    # For a delivery: one for each repo in which it has commits. These are observed too.
    standings: list[Standing] = []
    # The latest result of `verify` for each repo, which is observed too.
    checks: list[Check] = []
    checking: bool = False
    pull_requests: list[PullView] = []
    follow_up: str | None = None
    reported: Reported
    denied_hosts: list[str] = []

    @property
    def is_complete(self) -> bool:
        return self.outcome is not None

    @property
    def shown(self) -> tuple[str, str]:
        return _shown(self)


class Gone(Stored, kw_only=True):
    how: Parting
    ts: str
    # What went to the attic, in words.
    saved: str | None = None


class Account(Stored, kw_only=True):
    """What a run came to, and what it took. It outlives the run's record."""

    task_id: str
    title: str
    run_id: str
    agent_profile: str
    condition: ShownCondition
    outcome: Outcome | None = None
    reason: str | None = None
    since: str
    activity: ActivityView | None = None
    # None if no agent was launched.
    seconds: float | None = None
    work: list[Work]
    standings: list[Standing] = []
    checks: list[Check] = []
    checking: bool = False
    pull_requests: list[PullView] = []
    follow_up: str | None = None
    reported: Reported
    # None if it is not known.
    usage: Usage | None = None
    gone: Gone | None = None

    @property
    def shown(self) -> tuple[str, str]:
        return _shown(self)


def _shown(run: RunView | Account) -> tuple[str, str]:
    """The word for a row, and since when it has held."""
    if run.activity and run.condition == "running" and run.activity.kind != "working":
        return "stalled" if run.activity.trouble else run.activity.kind, run.activity.since
    return run.condition, run.since


class Waiting(Stored, kw_only=True):
    task_id: str
    title: str | None = None
    # A skip reason; `ready` if the next tick would start it; `unknown` if that depends on tmux.
    reason: str
    detail: str | None = None
    # Set if this is what an earlier poll found, since its source was not asked or did not answer.
    as_of: str | None = None
    cause: Cause | None = None

    @classmethod
    def of(cls, task_id: str, wait: Wait, title: str | None, as_of: str | None = None) -> "Waiting":
        why, cause = wait.detail, wait.cause
        return cls(
            task_id=task_id, title=title, reason=wait.reason, detail=why, as_of=as_of, cause=cause
        )

    @property
    def wait(self) -> Wait | None:
        return Wait(self.cause, self.detail) if self.cause else None


class SourceView(Stored, kw_only=True):
    name: str
    state: Literal["ok", "unavailable", "not-asked"]
    error: str | None = None
    read_only: bool
    sandbox: Literal["on", "off"]
    malformed: list[str] = []


class Slots(Stored, kw_only=True):
    used: int | None = None
    maximum: int


class Overview(Stored, kw_only=True):
    version: Literal[1]
    ts: str
    base_directory: str
    sandbox: Literal["on", "off"]
    watching: bool
    slots: Slots
    problems: list[Problem]
    runs: list[RunView]
    queue: list[Waiting]
    sources: list[SourceView]
    # Only once it is large.
    attic_bytes: int | None = None


class Story(Stored, kw_only=True):
    """One task. It may have a run, wait in the queue, both or neither."""

    version: Literal[1]
    ts: str
    task_id: str
    base_directory: str
    sandbox: Literal["on", "off"]
    problems: list[Problem]
    run: RunView | None = None
    # Of that run; with none, of the last that there was, whose `events` these then are.
    account: Account | None = None
    events: list[Event]
    cleanup: RemovalPreview | None = None
    cleanup_outcome: Outcome | None = None
    waiting: Waiting | None = None
    source: SourceView | None = None
    log_file: str


def crew(*words: str) -> str:
    """A command line that can be pasted into a shell."""
    return shlex.join(("crew", *words))
