"""Brings a private repository and the user's worktree into step.

They share two things: the task's branch, and what is checked out. Whichever side has moved, the
other follows. If both have, both are kept. Each ref moves only from the value that was seen, and
what was agreed is noted last, so a pass that is cut short is finished by the next.
"""

import time
from collections.abc import Iterable
from typing import Literal

from groundcrew import git
from groundcrew.config.model import GitSettings
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.git import layout
from groundcrew.git import private as stored
from groundcrew.git.private import Agreed, PrivateRepo
from groundcrew.sandbox.git import carry, giving, indexes, sides, submodules, upstream
from groundcrew.sandbox.git.sides import AgentsGit

# In the private repository: the user's commit that could not be put on the agent's branch.
USERS_REF = "refs/groundcrew/user"

_MOST_PASSES = 3
_LONGEST_WAIT_SECONDS = 60

Mover = Literal["nobody", "agent", "user", "both"]


def synchronise(private: PrivateRepo, settings: GitSettings, *, keeps_asking: bool) -> None:
    """The caller holds the repository's lock. `keeps_asking` a remote that has failed before."""
    agreed = private.agreed()
    for _ in range(_MOST_PASSES):
        stamps = private.agents_stamp(settings.remote), private.users_stamp()
        may_ask, must_go_on = keeps_asking or not agreed.failures, False
        try:
            one = _Pass(private, settings, agreed, may_ask_remote=may_ask)
            must_go_on = one.run()
            stamps = stamps[0], one.settled_stamp() or stamps[1]
            agreed.failures, agreed.retry_at = 0, None
        except (CrewError, OSError) as error:
            problem = "the sandbox's git and your clone are out of step"
            agreed.trouble = git.readable(f"{problem}: {describe(error)}")
            agreed.retry_at = time.time() + min(2**agreed.failures / 4, _LONGEST_WAIT_SECONDS)
            agreed.failures = min(agreed.failures + 1, 10)
        if not must_go_on:
            agreed.agents_stamp, agreed.users_stamp = stamps
        stored.write(private.home / stored.AGREED, agreed)
        if not must_go_on:
            return


class _Pass:
    def __init__(
        self, private: PrivateRepo, settings: GitSettings, agreed: Agreed, *, may_ask_remote: bool
    ) -> None:
        self._private, self._settings, self._agreed = private, settings, agreed
        self._may_ask_remote = may_ask_remote
        self._branch, self._tracking = private.branch, private.tracking(settings.remote)
        self._clone = git.in_clone(private.common, private.common)
        self._agents, self._users = AgentsGit(private), sides.users_git(private)
        shared = (self._branch, self._tracking)
        defaults = upstream.default_refs(settings)
        self._inner = self._agents.position("HEAD", *shared, *defaults, USERS_REF)
        self._outer = sides.users_position(self._users, *shared, private.refs)
        self._agents_tip = self._inner.refs.get(self._branch)
        self._users_tip = self._outer.refs.get(self._branch)

    def run(self) -> bool:
        """Says whether the agent's side was changed, after which it takes another pass."""
        agreed, inner, outer = self._agreed, self._inner, self._outer
        was_cut_short = self._recognise_offered()
        refusal = self._land()
        if layout.is_under_way(self._private.admin):
            agreed.trouble = "crew waits for the rebase or merge that you began in the worktree"
            return False
        mover = self._who_moved_the_branch()
        agent_moved = bool(refusal) or (inner.head, inner.on) != (agreed.head, agreed.agent_on)
        user_moved = (outer.head, outer.on) != (agreed.head, agreed.user_on)
        user_moved = user_moved and not (was_cut_short and outer.head == agreed.head)
        if not layout.is_under_way(self._private.folder) and self._bring_in(
            mover, users_turn=user_moved and not agent_moved
        ):
            return True

        is_held = mover == "agent" and self._is_checked_out_elsewhere()
        tip = self._agents_tip if mover == "agent" and not is_held else self._users_tip
        must_follow = (
            agent_moved
            or (was_cut_short and not user_moved)
            or (tip != self._users_tip and outer.on == self._branch)
        )
        # With no commit at HEAD, or a refused one, the worktree keeps to the task's branch.
        head = inner.head or (tip if outer.on == self._branch and tip != self._users_tip else None)
        agreed.offered_head = head if must_follow else None
        agreed.offered_branch = tip if tip != self._users_tip else None
        stored.write(self._private.home / stored.AGREED, agreed)
        if head and must_follow:
            if user_moved:
                self._keep_users_commit()
            self._follow(head, tip, from_scratch=was_cut_short)
        else:
            self._move_branch(tip)
        if tip == self._agents_tip:
            agreed.branch = tip
        agreed.offered_head = agreed.offered_branch = None
        self._note_push()
        self._copy_sparseness()
        submodules.follow(self._private, agreed)
        if agent_moved:
            upstream.verify(self._private, self._agents, self._clone, self._settings, inner, agreed)
        self._report(mover, is_held)
        if refusal:
            raise refusal
        return False

    def settled_stamp(self) -> int | None:
        """Of the user's side, if all that has changed there since is what this pass did."""
        stamp, agreed = self._private.users_stamp(), self._agreed
        now = sides.users_position(self._users, self._branch)
        found = (now.head, now.on, now.refs.get(self._branch))
        return stamp if found == (agreed.head, agreed.user_on, agreed.branch) else None

    def _recognise_offered(self) -> bool:
        """Says whether the pass before this one was cut short while it moved the user's HEAD."""
        agreed = self._agreed
        if agreed.offered_branch and agreed.offered_branch == self._users_tip:
            agreed.branch = self._users_tip
        if agreed.offered_head and agreed.offered_head == self._outer.head:
            agreed.head = self._outer.head
        return agreed.offered_head is not None

    def _land(self) -> git.GitError | None:
        """Puts the agent's commits in the clone, under refs of crew's.

        Gives the reason if only its HEAD is refused, which must not hold up the task's branch.
        """
        inner, work, refusal = self._inner, f"{self._private.refs}/work", None
        carry.lfs_files(self._private.folder, self._private.common)
        pushed = inner.refs.get(self._tracking)
        shared = [self._agents_tip, pushed if pushed != self._agreed.pushed else None]
        self._fetch(shared)
        try:
            self._fetch([] if inner.head in shared else [inner.head])
        except git.GitError as error:
            refusal = error
            del inner.refs["HEAD"]
        wanted = {f"{work}/head": inner.head, f"{work}/branch": self._agents_tip}
        new = {ref: commit for ref, commit in wanted.items() if commit != self._outer.refs.get(ref)}
        self._clone.update_refs(f"update {ref} {commit}" for ref, commit in new.items() if commit)
        return refusal

    def _fetch(self, commits: Iterable[str | None]) -> None:
        there = set(self._outer.refs.values())
        for commit in dict.fromkeys(commit for commit in commits if commit and commit not in there):
            try:
                carry.commit(self._private, self._agents, self._clone, commit)
            except git.GitError:
                if not self._may_ask_remote:
                    raise
                private, agents, clone = self._private, self._agents, self._clone
                upstream.fetch_foundations(private, agents, clone, self._settings, commit)
                carry.commit(private, agents, clone, commit)

    def _who_moved_the_branch(self) -> Mover:
        agents, users, agreed = self._agents_tip, self._users_tip, self._agreed.branch
        if agents is None or agents == users:
            return "nobody"
        if users is None:
            return "agent" if agents != agreed or self._inner.on == self._branch else "nobody"
        if agreed in (agents, users):
            return "agent" if agreed == users else "user"
        if self._clone.contains(agents, users):
            return "agent"
        return "user" if self._clone.contains(users, agents) else "both"

    def _bring_in(self, mover: Mover, *, users_turn: bool) -> bool:
        """Has the agent's side follow the user's, if it should."""
        inner, outer, agreed = self._inner, self._outer, self._agreed
        is_on_it = inner.on == self._branch
        # Then the user did it in the worktree, and the files are as they should be.
        has_files = users_turn or (mover == "user" and is_on_it and outer.head == self._users_tip)
        if not (mover == "user" or (has_files and outer.head)):
            return False
        giving.lend_objects(self._private)
        updates = {self._branch: self._users_tip} if mover == "user" else {}
        on = inner.on
        if has_files and outer.head:
            on = self._where_to_put(outer.head, updates.get(self._branch) or self._agents_tip)
            indexes.move(self._agents.with_files(), inner.head, outer.head)
            updates[on or "HEAD"] = outer.head
        elif is_on_it and inner.head and self._users_tip:
            indexes.move_with_files(self._agents.with_files(), inner.head, self._users_tip)
        if on is None and inner.on and "HEAD" in updates:
            # Git changes HEAD and the branch that it names only one at a time.
            self._update_inside({"HEAD": updates.pop("HEAD")})
        self._update_inside(updates)
        if on and on != inner.on:
            self._agents.git.run("symbolic-ref", "HEAD", on)
        if mover == "user":
            agreed.branch = self._users_tip
        if has_files:
            agreed.head, agreed.agent_on, agreed.user_on = outer.head, on, outer.on
        return True

    def _where_to_put(self, commit: str, agents_tip: str | None) -> str | None:
        """The agent's branch that is to be on the commit that the user is on. None detaches."""
        inner, outer = self._inner, self._outer
        if outer.on == self._branch:
            return self._branch if commit == agents_tip else None
        has_stayed = outer.on == self._agreed.user_on
        is_on_top = has_stayed and inner.head and self._clone.contains(commit, inner.head)
        return inner.on if commit == inner.head or is_on_top else None

    def _update_inside(self, updates: dict[str, str | None]) -> None:
        lines = (f"update {r} {new} {self._inner.refs.get(r, '')}" for r, new in updates.items())
        self._agents.git.update_refs(lines, "-m", "crew: as in the user's worktree")

    def _is_checked_out_elsewhere(self) -> bool:
        """Moving the branch would then leave the user's files there behind."""
        if self._outer.on == self._branch:
            return False
        return bool(
            self._clone.run("for-each-ref", "--format=%(worktreepath)", self._branch).strip()
        )

    def _keep_users_commit(self) -> None:
        """One that they made on a detached HEAD, which is about to move on."""
        commit = self._outer.head
        if commit and self._outer.on is None and self._is_stranded(commit):
            ref = f"{self._private.refs}/work/user-{commit[:12]}"
            self._clone.update_refs([f"update {ref} {commit}"])
            self._outer.refs[ref] = commit

    def _is_stranded(self, commit: str) -> bool:
        safe = ("--branches", "--tags", "--remotes", *filter(None, [self._inner.head]))
        return bool(self._clone.run("rev-list", "--max-count=1", commit, "--not", *safe))

    def _follow(self, head: str, tip: str | None, *, from_scratch: bool) -> None:
        inner, outer, agreed = self._inner, self._outer, self._agreed
        if head != outer.head or from_scratch:
            indexes.move(self._users, None if from_scratch else outer.head, head)
            indexes.mark_submodules(self._users)
        if inner.on == self._branch and head == tip and not self._is_checked_out_elsewhere():
            on: str | None = self._branch
        else:
            on = outer.on if head == outer.head and outer.on != self._branch else None
        if on is None and (outer.on or head != outer.head):
            self._update_outside(f"update HEAD {head} {outer.head or ''}")
        self._move_branch(tip)
        if on and on != outer.on:
            self._users.run("symbolic-ref", "-m", "crew: as in the sandbox", "HEAD", on)
        agreed.head, agreed.agent_on, agreed.user_on = head, inner.on, on

    def _move_branch(self, tip: str | None) -> None:
        if tip != self._users_tip:
            self._update_outside(f"update {self._branch} {tip} {self._users_tip or ''}")

    def _update_outside(self, command: str) -> None:
        self._users.update_refs([command], "--create-reflog", "-m", "crew: as in the sandbox")

    def _note_push(self) -> None:
        """Removal saves only what is not pushed."""
        pushed, agreed = self._inner.refs.get(self._tracking), self._agreed
        if pushed != agreed.pushed:
            change = (self._tracking, pushed) if pushed else ("-d", self._tracking, agreed.pushed)
            # It fails if the user's own fetch knows better, or the remote's names are in the way.
            self._clone.attempt("update-ref", "--no-deref", *filter(None, change))
            agreed.pushed = pushed

    def _report(self, mover: Mover, is_held: bool) -> None:
        name, work = self._branch.removeprefix("refs/heads/"), f"{self._private.refs}/work"
        kept = [ref for ref in self._outer.refs if ref.startswith(f"{work}/user-")]
        stranded = next((ref for ref in kept if self._is_stranded(ref)), None)
        joining = f"have the agent run `git merge {USERS_REF}`"
        self._agreed.trouble = None
        if mover == "both":
            self._agreed.trouble = (
                f"you and the agent both moved {name}, and both are kept: yours on the branch, and "
                f"its own at {work}/branch. Merge that into the branch, or {joining}"
            )
            self._show_agent(self._users_tip)
        elif stranded:
            self._agreed.trouble = (
                f"you and the agent both committed, and both are kept: yours is at {stranded}. "
                f"Put that on a branch, or {joining}"
            )
            self._show_agent(self._outer.refs[stranded])
        elif is_held:
            problem = (
                f"{name} is checked out elsewhere, so the agent's commits wait at {work}/branch"
            )
            raise git.GitError(problem)

    def _show_agent(self, commit: str | None) -> None:
        if commit != self._inner.refs.get(USERS_REF):
            giving.lend_objects(self._private)
            self._update_inside({USERS_REF: commit})

    def _copy_sparseness(self) -> None:
        is_sparse = (self._private.folder / "info/sparse-checkout").exists()
        if is_sparse or self._agreed.is_sparse:
            indexes.copy_sparseness(self._agents, self._users)
        self._agreed.is_sparse = is_sparse
