"""`crew merge`: rebases a delivery, checks the result, and fast-forwards the default branch.

The task's own branch never moves, and the new commits are noted before any other does. So after a
kill, the same command asks git which of them have arrived.
"""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch import bases, checking, finishing, neighbours, rebase_requests, standings
from groundcrew.dispatch.lookup import holding
from groundcrew.dispatch.teardown import Cleanup
from groundcrew.dispatch.workspaces import hand_in, workspace_of
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.text import some_of
from groundcrew.git import Git
from groundcrew.run import ledger, store
from groundcrew.run.checks import Due
from groundcrew.run.record import Record
from groundcrew.run.stacking import Base, Merged
from groundcrew.sandbox.runners import runner
from groundcrew.session import presence
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace import delivery, local_merges
from groundcrew.workspace.clones import Clones
from groundcrew.workspace.delivery import Offer
from groundcrew.workspace.merging import rebasing
from groundcrew.workspace.merging.default_branch import DefaultBranch, Moved
from groundcrew.workspace.observe import Dirty, require_clean
from groundcrew.workspace.standing import look

_MOST_ATTEMPTS = 3


class Landing(msgspec.Struct, frozen=True):
    """One repo's part."""

    repo: str
    head: str
    branch: DefaultBranch
    # Where the default branch is to be.
    commit: str

    @property
    def is_news(self) -> bool:
        return self.commit != self.branch.tip


class Result(msgspec.Struct, frozen=True):
    landings: list[Landing]
    cleanup: Cleanup
    # None if its source takes no such news.
    source_heard: bool | None
    # The links of those that crew was following.
    pull_requests: list[str]


class _ForTheAgent(CrewError):
    def __init__(self, problem: str, request: str) -> None:
        super().__init__(problem)
        self.request = request


class _Reverted(CrewError):
    def __init__(self, repo: str) -> None:
        super().__init__(f"its work in {repo} was merged, and then reverted. Revert that revert.")


def merge(config: Config, found: Record, *, push: bool, tell: Callable[[str], None]) -> Result:
    turn = Lock("merge")
    if not turn.acquire(wait=False):
        tell("Waiting for another `crew merge` to finish.")
        turn.acquire()
    with ExitStack() as stack:
        stack.callback(turn.release)
        record = stack.enter_context(holding(found))
        _require_delivered(record)
        checking.stop(config, record)
        landings = [] if record.merged is not None else _land(config, record, push, tell)
        merged = record.merged or {it.repo: Merged(it.head, it.commit) for it in landings}
        backlog = Backlog(config)
        cleanup = finishing.finish_merged(config, backlog, record, merged)
        heard = not ledger.load(record.task_id).outbox
        takes_it = not heard or backlog.takes(record.task_id, "finished")
        published = record.following.published.values() if record.following and landings else ()
        links = [it.url for it in published if it.url]
        return Result(landings, cleanup, heard if takes_it else None, links)


def _require_delivered(record: Record) -> None:
    task_id = record.task_id
    if not record.is_complete:
        raise CrewError(f"{task_id} is {record.state}. It can be merged once it is delivered.")
    if record.outcome != "delivered":
        raise CrewError(
            f"{task_id} ended {record.outcome}, and only a delivery can be merged. "
            f"`crew resume {task_id} --message TEXT` has its agent go on."
        )


def _land(config: Config, record: Record, push: bool, tell: Callable[[str], None]) -> list[Landing]:
    try:
        attempts_left = _MOST_ATTEMPTS
        while True:
            try:
                return _Attempt(config, record, tell).run(push=push)
            except Moved as moved:
                if not (attempts_left := attempts_left - 1):
                    raise CrewError(f"{moved} Try again once it is still.") from None
                tell(f"{moved} Starting again.")
    except _ForTheAgent as problem:
        outcome = f"{problem}\n{_send_back(config, record, problem.request)}"
    except CrewError as error:
        outcome = str(error)
    raise CrewError(f"{record.task_id} was not merged: {outcome}")


def _send_back(config: Config, record: Record, request: str) -> str:
    from groundcrew.dispatch import resuming

    try:
        runner.require()
        session = presence.sessions().get(record.slug)
        resuming.relaunch(config, record, session, fresh=False, message=request)
    except CrewError as error:
        return f"Its agent could not be told: {error}"
    return "Its agent has been told, and is at work. Merge it again once it is delivered."


class _Attempt:
    def __init__(self, config: Config, record: Record, tell: Callable[[str], None]) -> None:
        self._config, self._record, self._tell = config, record, tell
        self._workspace = workspace_of(config, record)
        self._clones = Clones(config.settings.git, self._workspace.base)

    def run(self, *, push: bool) -> list[Landing]:
        offers = self._offers()
        landings = [self._rebased(offer) for offer in offers]
        for landing in landings:
            landing.branch.require_movable(landing.commit)
            if push and not landing.branch.has_remote:
                remote = self._config.settings.git.remote
                raise CrewError(f"{landing.repo} has no remote {remote}. Leave out --push.")
        checked = [
            self._check(it, offer.verify) for it, offer in zip(landings, offers, strict=True)
        ]
        for landing in landings:
            landing.branch.require_unmoved()
            if any(checked):  # that may have taken a long time
                landing.branch.require_movable(landing.commit)
        self._record.merging = {it.repo: Merged(it.head, it.commit) for it in landings}
        store.save(self._record)
        if push:
            self._push(landings)
        _advance_all(landings)
        for it in landings:
            if it.branch.has_remote and not push and it.commit != it.branch.remote:
                local_merges.note(it.branch.common, it.branch.name, it.commit)
        return landings

    def _offers(self) -> list[Offer]:
        record, workspace = self._record, self._workspace
        neighbours.require_ours(workspace.directory)
        self._clones.prefetch(record.commits or ())
        hand_in(self._config, workspace, record.all_repos)
        try:
            require_clean(workspace, record.all_repos)
        except Dirty as dirty:
            raise CrewError(f"{dirty} Commit or undo that in {workspace.directory}.") from None
        for repo in record.commits or ():
            self._clones.start_point(repo)  # `verify` is read from the default branch
        offered = delivery.offers(workspace, record.repos, self._config.settings)
        offers = [it for it in offered if it.is_work or it.repo in (record.commits or ())]
        if gone := set(record.commits or ()).difference(it.repo for it in offers):
            raise CrewError(f"its branch in {some_of(sorted(gone))} is gone.")
        if not offers:
            raise CrewError(f"it has no commits. `crew cleanup {record.task_id}` removes it.")
        return offers

    def _rebased(self, offer: Offer) -> Landing:
        repo, head = offer.repo, offer.commit
        self._clones.start_point(repo)
        branch = DefaultBranch(self._workspace, repo, self._config.settings.git)
        onto = branch.tip
        if onto is None:
            return Landing(repo, head, branch, head)
        base, clone = self._merged_base(repo, onto), delivery.clone_of(self._workspace, repo)
        delivered = (self._record.commits or {}).get(repo)
        begun = self._record.merging.get(repo)
        rebased: str | rebasing.Conflict = onto
        if not (begun and begun.head == head and begun.into and clone.contains(onto, begun.into)):
            rebased = rebasing.rebase(branch.common, head, onto, bases.taken(clone, base))
        if isinstance(rebased, str) and not _is_same_tree(clone, rebased, onto):
            # A rebase leaves out an earlier delivery that was merged, even if it was then reverted.
            work = head, self._record.defaults.get(repo)
            is_follow_up = repo in self._record.earlier_commits
            if is_follow_up and look.is_undone_in(branch.common, work, rebased):
                raise _Reverted(repo)
            return Landing(repo, head, branch, rebased)
        state = self._standing(repo, head)
        if state == "merged":
            return Landing(repo, head, branch, onto)
        if state == "reverted":
            raise _Reverted(repo)
        if isinstance(rebased, rebasing.Conflict):
            raise _ForTheAgent(
                f"it conflicts with {branch.name} of {repo} in {some_of(rebased.files, 20)}.",
                rebase_requests.for_conflict(repo, rebased.files, onto, base),
            )
        if delivered and head != delivered and not offer.is_work:
            raise CrewError(f"its branch in {repo} no longer has what was delivered, {delivered}.")
        return Landing(repo, head, branch, rebased)

    def _merged_base(self, repo: str, onto: str) -> Base | None:
        """The work that it began on, if that is no longer its to bring along."""
        base = self._record.bases.get(repo)
        if base is None or bases.has_arrived(delivery.clone_of(self._workspace, repo), base, onto):
            return base
        for other in store.load_all().records.values():
            if other.branch == base.branch:
                raise CrewError(f"it builds on {other.task_id}. Merge that first.")
        return None

    def _standing(self, repo: str, head: str) -> str:
        """That of the branch says nothing of a worktree that has left it."""
        found = standings.of(self._config, [self._record]).get(self._record.task_id, [])
        about_it = (it for it in found if it.repo == repo and head in (it.tip, it.delivered))
        return next((it.state for it in about_it), "unknown")

    def _check(self, landing: Landing, command: str | None) -> bool:
        """Says whether it had to run."""
        record, repo = self._record, landing.repo
        passed = [check.subject for check in record.checks if check.passed]
        if not (command and landing.is_news) or Due(repo, landing.commit, command) in passed:
            return False
        self._tell(f"Checking {repo} at {landing.commit[:7]}: {command}")
        check, _ = checking.run(self._config, record, repo, landing.commit, command)
        record.note("checked", check.summary)
        store.save(record)
        if not check.passed:
            onto = landing.branch.tip or landing.commit
            raise _ForTheAgent(
                "\n".join([check.summary, *check.last_lines]),
                rebase_requests.for_check(check, onto, self._merged_base(repo, onto)),
            )
        return True

    def _push(self, landings: Sequence[Landing]) -> None:
        """Ahead of the user's own branches, so that a push that is refused leaves them be."""
        from groundcrew.sandbox.remotes.publishing import BranchMovedError, push_branch

        for index, it in enumerate(landings):
            branch, clone = it.branch, self._workspace.clone(it.repo)
            try:
                push_branch(
                    self._config, clone, branch.common, branch.name, it.commit, lease=branch.remote
                )
            except CrewError as error:
                done = some_of([earlier.repo for earlier in landings[:index]])
                said = f"{it.repo}: {error}." + (f" {done} has been pushed." if index else "")
                raise (Moved if isinstance(error, BranchMovedError) else CrewError)(said) from None


def _is_same_tree(clone: Git, one: str, other: str) -> bool:
    return one == other or len(set(clone.resolve(f"{one}^{{tree}}", f"{other}^{{tree}}"))) == 1


def _advance_all(landings: Sequence[Landing]) -> None:
    """All of them or none."""
    for index, landing in enumerate(landings):
        try:
            landing.branch.advance(landing.commit)
        except (CrewError, OSError) as error:
            for earlier in landings[:index]:
                try:
                    earlier.branch.take_back(earlier.commit)
                except CrewError as stuck:
                    raise CrewError(
                        f"{describe(error)} In {earlier.repo} it stays merged, since {stuck} "
                        "Run this again to merge the rest."
                    ) from None
            raise
