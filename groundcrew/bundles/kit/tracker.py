"""The rules that every issue tracker shares. A subclass only talks to its service.

Three things say where an issue stands: its state, the `Standing` that its comments show to every
machine, and the `Claim` that this machine remembers.
"""

from typing import NamedTuple

from .arbiter import Arbiter, is_ours, is_out_of_our_hands, why_not_ours, with_own_bid
from .claims import Claim, Claims, in_light_of
from .comment import MARK_START, Comment, completion_comment, progress_comment
from .designation import designated_parents, designated_repos
from .http import Refused
from .issue import Issue
from .messages import Artifact, Completion, Task
from .protocol import Gone, Rejected, setting, warn
from .rounds import Bid, Standing, as_marked, ending_mark, release_comment
from .service import Service, Stage


class Case(NamedTuple):
    """An issue, the name that crew has for it, and this machine's latest claim of it."""

    name: str
    issue: Issue
    claim: Claim | None

    @property
    def run_id(self) -> str:
        return self.claim.run_id if self.claim else ""

    @property
    def is_claimed_here(self) -> bool:
        return self.claim is not None and not self.claim.released

    def was_won_by(self, run_id: str) -> bool:
        return self.claim is not None and self.claim.run_id == run_id

    def remembers(self, now: Standing) -> bool:
        return self.claim is not None and self.claim.round == now.round


class Tracker(Service):
    def __init__(self, variable_prefix: str) -> None:
        self.agent_prefix = setting(f"{variable_prefix}_AGENT_LABEL_PREFIX", "agent-")
        self._claims = Claims()
        self._arbiter = Arbiter(self)

    def id_meant(self, name: str, written_in: Issue) -> str:
        """The id of the issue that another one calls `name`."""
        return name

    def list_tasks(self) -> list[Task]:
        claims = self._claims.read()
        if self._claims.were_lost:
            claims = self._hold_what_has_run()
        by_ref = {claim.ref: claim for claim in claims.values()}
        found = self.survey(list(claims.values()))
        issues = {issue.ref: in_light_of(by_ref.get(issue.ref), issue) for issue in found}
        claims = self._claims.catch_up(claims, issues)

        names = {claim.ref: name for name, claim in claims.items()}
        held = {claim.ref for claim in claims.values() if claim.held_in}
        tasks = [
            self._task(names.get(ref, issue.id), issue, claimed_here=False)
            for ref, issue in issues.items()
            if issue.phase == "ready" and ref not in held and self.agents(issue.labels)
        ]
        for name, claim in claims.items():
            if claim.closed:
                tasks.append({"id": name, "title": claim.title, "terminal": True})
        return tasks

    def get_task(self, task_id: str) -> Task:
        case = self._look_up(task_id)
        return self._task(case.name, case.issue, claimed_here=case.is_claimed_here)

    def claim(self, task_id: str, run_id: str) -> None:
        with self._claims.turn(task_id):
            case, now = self._look_up(task_id), Standing()
            if case.issue.may_have_comments:
                now = self._arbiter.read(case.issue, case.claim)
                self._arbiter.withdraw(case.issue, now)
            if now.is_over:  # it was put back only if it is ready after that end
                case = self._look_up(case.name)
            self._require_free(case, now)
            if not now.is_open:  # else an earlier try has won it
                now = self._arbiter.win(case.issue, now)
            if self._gives_way(case, now):
                raise Rejected(f"another machine has just begun {case.name}")
            self._begin_round(case, now, run_id)

    def confirm(self, task_id: str) -> None:
        if why := self._why_lost(self._look_up(task_id)):
            raise Rejected(why)

    def progress(self, task_id: str, run_id: str, note: str, artifacts: list[Artifact]) -> None:
        case = self._look_up(task_id)
        comment = progress_comment(note, run_id or case.run_id, artifacts)
        if comment.mark not in self._arbiter.read(case.issue).marks:
            self._post(case.issue, comment)

    def complete(self, task_id: str, completion: Completion) -> None:
        with self._claims.turn(task_id):
            case = self._look_up(task_id)
            run_id = completion.get("runId") or case.run_id
            now = self._arbiter.read(case.issue, case.claim)
            self._arbiter.withdraw(case.issue, now)
            # The comment goes last: once it is there, all was done, and the issue is a person's.
            if run_id in now.runs_heard:
                return
            if case.was_won_by(run_id):
                now = with_own_bid(now, case.claim)
            if completion.get("neverStarted"):
                self._end_unstarted(case, now, completion, run_id)
            else:
                self._end_run(case, now, completion, run_id)

    def finish(self, task_id: str) -> None:
        case = self._look_up(task_id)
        if case.issue.phase == "closed":
            return
        if why := self._why_lost(case):
            warn(f"{case.issue.id} stays open, since {why}")
        else:
            self.close(case.issue)

    def agents(self, labels: list[str]) -> list[str]:
        size = len(self.agent_prefix)
        found = [
            label[size:] for label in labels if label[:size].lower() == self.agent_prefix.lower()
        ]
        return sorted({name.strip() for name in found} - {""})

    def _require_free(self, case: Case, now: Standing) -> None:
        name, issue, claim = case
        other = None if is_ours(now) else now.holder
        if issue.phase == "closed":
            raise Rejected(f"{name} is {issue.state}")
        if other and now.is_open:
            raise Rejected(f"{name} is already claimed by {other.machine}")
        if issue.phase == "ready":
            if other:
                self._require_put_back(case, now, other)
            return
        # What is not ready is being forced, tried again or reopened.
        if issue.owner and not (claim and claim.owner == issue.owner):
            raise Rejected(f"{name} is assigned to {issue.owner}")
        was_started_here = now.is_open or (case.is_claimed_here and not why_not_ours(now))
        if issue.phase == "started" and not was_started_here:
            raise Rejected(f"{name} is already {issue.state}; put it back to hand it to crew")

    def _require_put_back(self, case: Case, now: Standing, other: Bid) -> None:
        """An issue may look ready only because of how the `other` machine's round left it."""
        name, issue, claim = case
        refusal = Rejected(f"{name} has run on {other.machine}, and has not been put back since")
        if as_marked(issue.state) == now.left_in:
            was_seen_elsewhere = claim and case.remembers(now) and not claim.held_in
            if not was_seen_elsewhere:
                # Polls now watch for it to leave that state.
                self._claims.record(name, issue, case.run_id, now.round, held_in=issue.state)
                self._claims.release(name)
                raise refusal
        elif issue.under_way and not other.is_from(issue.state):  # it has moved on, say to QA
            raise refusal

    def _gives_way(self, case: Case, now: Standing) -> bool:
        return not case.remembers(now) and self._arbiter.gives_way(case.issue, now)

    def _why_lost(self, case: Case) -> str:
        return why_not_ours(with_own_bid(self._arbiter.read(case.issue, case.claim), case.claim))

    def _begin_round(self, case: Case, now: Standing, run_id: str) -> None:
        name, issue, _ = case
        # Before the move, so that a crash in between leaves a claim that we know for ours;
        # and after it, since a poll in between takes the issue for one that was put back.
        self._claims.record(name, issue, run_id, now.round)
        problem = self._try_move(issue, "claimed")
        # Jira refuses a transition that someone else has just made.
        if problem and now.holder and (state := self.fetch(issue.ref).state) != issue.state:
            self._give_back(case, now.holder, run_id)
            raise Rejected(f"someone has just moved {name} to {state}")
        self._claims.record(name, issue, run_id, now.round)

    def _end_unstarted(
        self, case: Case, now: Standing, completion: Completion, run_id: str
    ) -> None:
        """Gives the issue back. If it cannot be put back, the round ends as any other does."""
        if self._gives_way(case, now) or is_out_of_our_hands(now):
            return
        if now.holder and self._undo_move(case, now.holder):
            self._give_back(case, now.holder, run_id)
        elif case.claim:
            self._end_round(case, now, completion, run_id)

    def _end_run(self, case: Case, now: Standing, completion: Completion, run_id: str) -> None:
        if not is_out_of_our_hands(now):
            self._end_round(case, now, completion, run_id)
        elif case.was_won_by(run_id):  # and was relieved, so it only reports
            self._claims.release(case.name)
            self._post(case.issue, completion_comment(completion, run_id, why_not_ours(now)))

    def _undo_move(self, case: Case, bid: Bid) -> bool:
        """False if it cannot be undone. Without a claim, it was never we who moved it."""
        try:
            if case.claim and (state := self._arbiter.way_back(case.issue, bid)):
                self.put_back(case.issue, state)
        except Refused as refusal:
            warn(f"{case.issue.id} was not put back: {refusal}")
            return False
        return True

    def _give_back(self, case: Case, bid: Bid, run_id: str) -> None:
        self._claims.release(case.name)
        self._post(case.issue, release_comment(bid, "started no agent.", run_id))

    def _end_round(self, case: Case, now: Standing, completion: Completion, run_id: str) -> None:
        issue, problem = case.issue, ""
        if issue.phase != "closed":
            problem = self._try_move(issue, completion["outcome"])
            issue = self._look_up(case.name).issue  # the state that it went to may be a ready one
        held_in = issue.state if issue.phase == "ready" else ""
        self._claims.record(case.name, issue, run_id, now.round, held_in)
        comment = completion_comment(completion, run_id, problem)
        if now.holder:
            comment.mark = ending_mark(run_id, now.round, held_in)
        self._post(issue, comment)

    def _hold_what_has_run(self) -> dict[str, Claim]:
        """With the claims lost, only its comments tell that an issue which looks ready has run."""
        for issue in self.survey([]):
            offered = issue.phase == "ready" and self.agents(issue.labels)
            now = self._arbiter.read(issue) if offered else Standing()
            has_run = any(mark.startswith(MARK_START) for mark in now.marks)
            if now.left_in or (has_run and not now.holder):
                self._claims.record(issue.id, issue, "", now.round, held_in=issue.state)
        self._claims.note_made_up_for()
        return self._claims.read()

    def _look_up(self, task_id: str) -> Case:
        """An issue keeps the name under which it was claimed, even if it has been moved."""
        claims = self._claims.read()
        issue = self.fetch(claims[task_id].ref if task_id in claims else task_id)
        name = next((name for name, claim in claims.items() if claim.ref == issue.ref), issue.id)
        return Case(name, in_light_of(claims.get(name), issue), claims.get(name))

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
