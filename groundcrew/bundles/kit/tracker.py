"""The rules that every issue tracker shares. A subclass only talks to its service."""

import time

from msgspec.structs import replace

from .arbiter import Arbiter, is_ours, why_not_ours
from .claims import Claim, Claims
from .comment import MARK_START, Comment, completion_comment, progress_comment
from .designation import designated_parents, designated_repos
from .http import Refused
from .messages import Artifact, Completion, Task
from .protocol import Gone, Rejected, setting, warn
from .rounds import Bid, Standing, as_marked, ending_mark, release_comment
from .service import Issue, Service, Stage

# Long enough to outlast a dirty worktree that holds up the reap.
_REMEMBER_SECONDS = 30 * 24 * 3600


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
        with self._claims.turn(task_id):
            name, issue, earlier = self._look_up(task_id)
            now = self._standing(issue, earlier) if issue.may_have_comments else Standing()
            self._arbiter.withdraw(issue, now)
            if now.is_over:  # it was put back only if it is ready after that end
                name, issue, earlier = self._look_up(name)
            self._require_free(name, issue, earlier, now)
            if not now.is_open:
                now = self._arbiter.win(issue, now)
            # Before the move, so that a crash in between leaves a claim that we know for ours;
            # and after it, since a poll in between takes the issue for one that was put back.
            self._record(name, issue, run_id, now.round)
            problem = self._try_move(issue, "claimed")
            # Jira refuses a transition that someone else has just made.
            if problem and now.holder and (state := self.fetch(issue.ref).state) != issue.state:
                self._give_back(name, issue, now.holder, run_id)
                raise Rejected(f"someone has just moved {name} to {state}")
            self._record(name, issue, run_id, now.round)

    def confirm(self, task_id: str) -> None:
        _, issue, claim = self._look_up(task_id)
        if why := why_not_ours(self._standing(issue, claim)):
            raise Rejected(why)

    def progress(self, task_id: str, run_id: str, note: str, artifacts: list[Artifact]) -> None:
        _, issue, claim = self._look_up(task_id)
        comment = progress_comment(note, run_id or (claim.run_id if claim else ""), artifacts)
        if comment.mark not in self._arbiter.read(issue).marks:
            self._post(issue, comment)

    def complete(self, task_id: str, completion: Completion) -> None:
        with self._claims.turn(task_id):
            name, issue, claim = self._look_up(task_id)
            run_id = completion.get("runId") or (claim.run_id if claim else "")
            now = self._standing(issue, claim)
            self._arbiter.withdraw(issue, now)
            # The comment goes last: once it is there, all was done, and the issue is a person's.
            if run_id in now.runs_heard:
                return
            never_started = completion.get("neverStarted")
            if now.holder and (now.is_over or not is_ours(now)):
                if claim and claim.run_id == run_id and not never_started:
                    self._claims.release(name)
                    self._post(issue, completion_comment(completion, run_id, why_not_ours(now)))
            elif never_started and now.holder and self._undo_move(issue, now.holder, claim):
                self._give_back(name, issue, now.holder, run_id)
            elif claim or not never_started:
                self._end_round(name, issue, now, completion, run_id)

    def finish(self, task_id: str) -> None:
        _, issue, claim = self._look_up(task_id)
        if issue.phase == "closed":
            return
        if why := why_not_ours(self._standing(issue, claim)):
            warn(f"{issue.id} stays open, since {why}")
        else:
            self.close(issue)

    def agents(self, labels: list[str]) -> list[str]:
        size = len(self.agent_prefix)
        found = [
            label[size:] for label in labels if label[:size].lower() == self.agent_prefix.lower()
        ]
        return sorted({name.strip() for name in found} - {""})

    def _standing(self, issue: Issue, claim: Claim | None) -> Standing:
        return self._arbiter.read(issue, claim.round if claim else 0)

    def _require_free(self, name: str, issue: Issue, earlier: Claim | None, now: Standing) -> None:
        if issue.phase == "closed":
            raise Rejected(f"{name} is {issue.state}")
        other = None if is_ours(now) else now.holder
        if other and now.is_open:
            raise Rejected(f"{name} is already claimed by {other.machine}")
        if issue.phase != "ready":
            if issue.owner and not (earlier and earlier.owner == issue.owner):
                raise Rejected(f"{name} is assigned to {issue.owner}")
            ours = now.is_open or (earlier and not earlier.released and not why_not_ours(now))
            if issue.phase == "started" and not ours:
                raise Rejected(f"{name} is already {issue.state}; put it back to hand it to crew")
        elif other and self._only_looks_ready(name, issue, earlier, now):
            raise Rejected(f"{name} has run on {other.machine}, and has not been put back since")

    def _only_looks_ready(
        self, name: str, issue: Issue, earlier: Claim | None, now: Standing
    ) -> bool:
        """After another machine's round. Polls then watch for the issue to leave that state."""
        state = as_marked(issue.state)
        if state != now.left_in:
            return bool(issue.under_way and now.holder and state != now.holder.taken_from)
        if earlier and earlier.round == now.round and not earlier.held_in:
            return False
        run_id = earlier.run_id if earlier else ""
        self._record(name, issue, run_id, now.round, held_in=issue.state)
        self._claims.release(name)
        return True

    def _undo_move(self, issue: Issue, bid: Bid, claim: Claim | None) -> bool:
        """False if it cannot be undone. Without a `claim`, it was never we who moved it."""
        try:
            if claim and (state := self._arbiter.way_back(issue, bid)):
                self.put_back(issue, state)
        except Refused as refusal:
            warn(f"{issue.id} was not put back: {refusal}")
            return False
        return True

    def _give_back(self, name: str, issue: Issue, bid: Bid, run_id: str) -> None:
        self._claims.release(name)
        self._post(issue, release_comment(bid, "started no agent.", run_id))

    def _end_round(
        self, name: str, issue: Issue, now: Standing, completion: Completion, run_id: str
    ) -> None:
        problem = ""
        if issue.phase != "closed":
            problem = self._try_move(issue, completion["outcome"])
            _, issue, _ = self._look_up(name)  # the state that it went to may be a ready one
        held_in = issue.state if issue.phase == "ready" else ""
        self._record(name, issue, run_id, now.round, held_in)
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
                self._record(issue.id, issue, "", now.round, held_in=issue.state)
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

    def _record(self, name: str, issue: Issue, run_id: str, number: int, held_in: str = "") -> None:
        claim = Claim(issue.ref, issue.title, run_id, time.time(), issue.owner, held_in=held_in)
        with self._claims.editing() as claims:
            earlier = claims.get(name, claim).taken_from
            taken_from = issue.state if issue.phase == "ready" and not held_in else earlier
            claims[name] = replace(claim, taken_from=taken_from, round=number)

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
