"""The rules that every issue tracker shares. A subclass only talks to its service."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec.structs import replace

from .claims import Claim, Claims
from .comment import MARK_START, Comment, completion_comment, completion_mark, progress_comment
from .designation import designated_parents, designated_repos
from .http import Refused
from .messages import Artifact, Completion, Outcome, Task
from .protocol import Gone, Rejected, setting, warn

Stage = Literal["claimed"] | Outcome
Phase = Literal["ready", "idle", "started", "closed"]

# Long enough to outlast a dirty worktree that holds up the reap.
_REMEMBER_SECONDS = 30 * 24 * 3600


class Issue(msgspec.Struct, kw_only=True):
    id: str
    ref: str
    """The tracker's permanent name for it; `id` changes when it moves to another team."""
    title: str
    description: str
    url: str
    labels: list[str]
    phase: Phase
    state: str
    under_way: bool = False
    """Its state is a started one, which only the user's own query can make ready."""
    owner: str = ""
    """Whom it is assigned to, if to others and not to us."""
    priority: int = 0
    obstacle: str = ""
    default_repo: str = ""


class Tracker(ABC):
    def __init__(self, variable_prefix: str) -> None:
        self.agent_prefix = setting(f"{variable_prefix}_AGENT_LABEL_PREFIX", "agent-")
        self._claims = Claims()

    @abstractmethod
    def survey(self, claims: list[Claim]) -> Iterable[Issue]:
        """The ready issues and the claimed ones. One known to be closed may be left out."""

    @abstractmethod
    def fetch(self, name: str) -> Issue:
        """The issue with this id or ref, as it is now. Raises `Gone` if it was deleted."""

    @abstractmethod
    def move(self, issue: Issue, stage: Stage) -> None:
        """Show the stage on the issue, if this tracker has a state for such a stage.

        Raises `Refused` if the state is missing or out of reach.
        """

    @abstractmethod
    def close(self, issue: Issue) -> None:
        """Mark an open issue as done. Raises `Refused` if that is out of reach."""

    @abstractmethod
    def has_comment(self, issue: Issue, mark: str) -> bool: ...

    @abstractmethod
    def post(self, issue: Issue, comment: Comment) -> None: ...

    def id_meant(self, name: str, written_in: Issue) -> str:
        """The id of the issue that another one calls `name`."""
        return name

    def list_tasks(self) -> list[Task]:
        claims = self._claims.read()
        if self._claims.were_lost:
            claims = self._hold_what_has_run()
        by_ref = {claim.ref: claim for claim in claims.values()}
        found = self.survey(list(claims.values()))
        issues = {issue.ref: _in_light_of(by_ref.get(issue.ref), issue) for issue in found}
        observed = {name: _observed(claim, issues.get(claim.ref)) for name, claim in claims.items()}
        self._remember(claims, observed)

        names = {claim.ref: name for name, claim in claims.items()}
        held = {claim.ref for claim in observed.values() if claim.held_in}
        tasks = [
            self._task(names.get(ref, issue.id), issue, claimed_here=False)
            for ref, issue in issues.items()
            if issue.phase == "ready" and ref not in held and self.agents(issue.labels)
        ]
        for name, claim in observed.items():
            if claim.closed:
                tasks.append({"id": name, "title": claim.title, "terminal": True})
        return tasks

    def get_task(self, task_id: str) -> Task:
        name, issue, claim = self._look_up(task_id)
        return self._task(name, issue, claimed_here=claim is not None and not claim.released)

    def claim(self, task_id: str, run_id: str) -> None:
        name, issue, earlier = self._look_up(task_id)
        ours = earlier is not None and not earlier.released
        if issue.phase == "closed":
            raise Rejected(f"{name} is {issue.state}")
        if issue.phase != "ready":
            if issue.owner and not (earlier and earlier.owner == issue.owner):
                raise Rejected(f"{name} is assigned to {issue.owner}")
            if issue.phase == "started" and not ours:
                raise Rejected(f"{name} is already {issue.state}; put it back to hand it to crew")
        # Before the move, so that a crash in between leaves a claim that we know for ours;
        # and after it, since a poll in between takes the issue for one that was put back.
        self._record(name, issue, run_id)
        problem = self._try_move(issue, "claimed")
        # Jira refuses a transition that someone else has just made.
        if problem and (state := self.fetch(issue.ref).state) != issue.state:
            with self._claims.editing() as claims:
                claims[name] = replace(claims[name], released=True)
            raise Rejected(f"someone has just moved {name} to {state}")
        self._record(name, issue, run_id)

    def progress(self, task_id: str, run_id: str, note: str, artifacts: list[Artifact]) -> None:
        _, issue, claim = self._look_up(task_id)
        comment = progress_comment(note, run_id or (claim.run_id if claim else ""), artifacts)
        if not self.has_comment(issue, comment.mark):
            self._post(issue, comment)

    def complete(self, task_id: str, completion: Completion) -> None:
        name, issue, claim = self._look_up(task_id)
        run_id = completion.get("runId") or (claim.run_id if claim else "")
        # The comment goes last: once it is there, all was done, and the issue is a person's again.
        if self.has_comment(issue, completion_mark(run_id)):
            return
        problem = ""
        if issue.phase != "closed":
            problem = self._try_move(issue, completion["outcome"])
            _, issue, _ = self._look_up(name)  # the state that it went to may be a ready one
        self._record(name, issue, run_id, held_in=issue.state if issue.phase == "ready" else "")
        self._post(issue, completion_comment(completion, run_id, problem))

    def finish(self, task_id: str) -> None:
        _, issue, _ = self._look_up(task_id)
        if issue.phase != "closed":
            self.close(issue)

    def agents(self, labels: list[str]) -> list[str]:
        size = len(self.agent_prefix)
        found = [
            label[size:] for label in labels if label[:size].lower() == self.agent_prefix.lower()
        ]
        return sorted({name.strip() for name in found} - {""})

    def _hold_what_has_run(self) -> dict[str, Claim]:
        """With the claims lost, only its comments tell that an issue which looks ready has run."""
        for issue in self.survey([]):
            offered = issue.phase == "ready" and self.agents(issue.labels)
            if offered and self.has_comment(issue, MARK_START):
                self._record(issue.id, issue, "", held_in=issue.state)
        self._claims.note_made_up_for()
        return self._claims.read()

    def _look_up(self, task_id: str) -> tuple[str, Issue, Claim | None]:
        """An issue keeps the name under which it was claimed, even if it has been moved."""
        claims = self._claims.read()
        issue = self.fetch(claims[task_id].ref if task_id in claims else task_id)
        name = next((name for name, claim in claims.items() if claim.ref == issue.ref), issue.id)
        return name, _in_light_of(claims.get(name), issue), claims.get(name)

    def _task(self, name: str, issue: Issue, *, claimed_here: bool) -> Task:
        task: Task = {
            "id": name,
            "title": issue.title,
            "description": f"{issue.description.strip()}\n\n{issue.url}".lstrip(),
        }
        if issue.priority:
            task["priority"] = issue.priority
        if repos := designated_repos(issue.description):
            task["repos"] = repos
        elif issue.default_repo:
            task["repos"] = [issue.default_repo]
        parents = (self.id_meant(name, issue) for name in designated_parents(issue.description))
        if after := list(dict.fromkeys(parents)):
            task["after"] = after
        if len(agents := self.agents(issue.labels)) == 1:
            task["agent"] = agents[0]
        if issue.phase == "closed":
            task["terminal"] = True
        elif reason := self._obstacle(issue, agents, claimed_here):
            task["blocked"], task["blockedReason"] = True, reason
        return task

    def _obstacle(self, issue: Issue, agents: list[str], claimed_here: bool) -> str:
        if not agents:
            return f"it has no {self.agent_prefix}<profile> label"
        if len(agents) > 1:
            return f"its labels name several agents ({', '.join(agents)}); keep one"
        if issue.phase != "ready" and not claimed_here:
            return f"it is {issue.state}, not ready and assigned to you"
        return issue.obstacle

    def _try_move(self, issue: Issue, stage: Stage) -> str:
        """What went wrong, if anything."""
        try:
            self.move(issue, stage)
        except Refused as refusal:
            warn(f"{issue.id} was not moved: {refusal}")
            return str(refusal)
        return ""

    def _post(self, issue: Issue, comment: Comment) -> None:
        try:
            self.post(issue, comment)
        except Refused as refusal:
            if issue.phase == "closed":
                raise Gone(
                    f"{issue.id} is {issue.state} and takes no comment ({refusal})"
                ) from None
            raise

    def _record(self, name: str, issue: Issue, run_id: str, held_in: str = "") -> None:
        claim = Claim(issue.ref, issue.title, run_id, time.time(), issue.owner, held_in=held_in)
        with self._claims.editing() as claims:
            earlier = claims.get(name, claim).taken_from
            taken_from = issue.state if issue.phase == "ready" and not held_in else earlier
            claims[name] = replace(claim, taken_from=taken_from)

    def _remember(self, before: dict[str, Claim], after: dict[str, Claim]) -> None:
        horizon = time.time() - _REMEMBER_SECONDS
        expired = {name for name, claim in before.items() if 0 < claim.ended_at < horizon}
        if before == after and not expired:
            return
        with self._claims.editing() as claims:
            for name, claim in after.items():
                if claims.get(name) != before[name]:
                    continue  # an update got in during the poll, and knows better
                if name in expired and claim.ended_at:
                    del claims[name]
                else:
                    claims[name] = claim


def _in_light_of(claim: Claim | None, issue: Issue) -> Issue:
    """An issue that has moved on from our review, say to QA, has not been put back."""
    moved_on = claim and issue.under_way and issue.state != claim.taken_from
    return replace(issue, phase="started") if moved_on and issue.phase == "ready" else issue


def _observed(claim: Claim, issue: Issue | None) -> Claim:
    """The claim, brought up to date with what a poll saw."""
    if issue is None:  # perhaps only for this poll
        return replace(claim, ended_at=claim.ended_at or time.time())
    if issue.phase == "closed":
        return replace(claim, closed=True, held_in="", ended_at=claim.ended_at or time.time())
    held_in = claim.held_in if issue.state == claim.held_in else ""
    released = claim.released or (issue.phase == "ready" and not held_in)
    return replace(claim, closed=False, ended_at=0, held_in=held_in, released=released)


def stage_name(variable_prefix: str, stage: Stage) -> tuple[str, str] | None:
    """The setting that names a workflow's state for this stage, and its value."""
    suffix, default = {
        "claimed": ("IN_PROGRESS_STATE", "In Progress"),
        "delivered": ("IN_REVIEW_STATE", "In Review"),
        "failed": ("FAILED_STATE", ""),
        "stopped": ("STOPPED_STATE", ""),
    }[stage]
    variable = f"{variable_prefix}_{suffix}"
    name = setting(variable, default)
    return (variable, name) if name else None
