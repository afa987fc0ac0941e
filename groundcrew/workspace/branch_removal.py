"""Deletes the branches of workspaces that are going.

`git branch -D` reads every worktree of the clone, so many removals share one call.
"""

import threading
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TypeVar

import msgspec

from groundcrew import git
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import Job, map_parallel
from groundcrew.git import agents_repos

T = TypeVar("T")
R = TypeVar("R")

_MOST_AT_WORK = 8
# Each removal that waits holds its run's lock, and so an open file.
_FULL_BATCH = 48
_GATHERING_SECONDS = 2


class Spent(msgspec.Struct, frozen=True):
    """A branch whose commits, up to `tip`, are safe elsewhere."""

    task_id: str
    repo: str
    clone: git.Git
    common: Path
    name: str
    tip: str

    @property
    def ref(self) -> str:
        return f"refs/heads/{self.name}"


Deleter = Callable[[Sequence[Spent]], None]


def delete(branches: Sequence[Spent]) -> None:
    """One that has moved since, or is checked out elsewhere, stays with a warning."""
    by_clone = defaultdict(list)
    for branch in branches:
        by_clone[branch.common].append(branch)

    def in_clone(common: Path) -> None:
        with git.clone_lock(common):
            _delete_in_clone(by_clone[common])

    map_parallel(in_clone, by_clone)


def map_together(removal: Callable[[T, Deleter], R], items: Sequence[T]) -> list[R]:
    """As `map_parallel`. A removal that calls its deleter waits there, and lets the next begin."""
    turns, batches = threading.Semaphore(_MOST_AT_WORK), _Batches(len(items))

    def step_aside(turn: ExitStack, branches: Sequence[Spent]) -> None:
        deleting = batches.add(branches)
        turn.close()
        deleting.is_done(within=git.TIMEOUT_SECONDS)  # unlike `result`, it sleeps without waking
        turn.enter_context(turns)  # or a whole batch would go on at once
        deleting.result()

    def in_turn(item: T) -> R:
        with ExitStack() as turn:
            turn.enter_context(turns)
            turn.callback(batches.expect_one_less)
            return removal(item, partial(step_aside, turn))

    return map_parallel(in_turn, items, limit=_FULL_BATCH + _MOST_AT_WORK)


class _Batches:
    """One is deleted once it is full, no more removals are to come, or it has waited enough."""

    def __init__(self, expected: int) -> None:
        self._changed = threading.Condition()
        self._expected = expected
        self._gathered: list[Spent] = []
        self._next: Job[None] | None = None

    def add(self, branches: Sequence[Spent]) -> Job[None]:
        with self._changed:
            self._gathered += branches
            self._next = self._next or Job(self._gather_and_delete)
            return self._next

    def expect_one_less(self) -> None:
        with self._changed:
            self._expected -= 1
            self._changed.notify()

    def _gather_and_delete(self) -> None:
        def is_due() -> bool:
            return len(self._gathered) >= _FULL_BATCH or not self._expected

        with self._changed:
            self._changed.wait_for(is_due, _GATHERING_SECONDS)
            gathered, self._gathered, self._next = self._gathered, [], None
        delete(gathered)


def _delete_in_clone(branches: Sequence[Spent]) -> None:
    try:
        if branches := list(_unmoved(branches)):
            branches[0].clone.run("branch", "--quiet", "-D", "--", *(it.name for it in branches))
    except CrewError as error:
        if len(branches) == 1:
            _keep(branches[0], str(error))
            return
        for branch in branches:  # to find out whose fault it was
            _delete_in_clone([branch])


def _unmoved(branches: Sequence[Spent]) -> Iterator[Spent]:
    for branch in branches:
        agents_repos.refuse_linked_ref(branch.common, branch.ref)
    tips = branches[0].clone.resolve(*(branch.ref for branch in branches))
    for branch, tip in zip(branches, tips, strict=True):
        if tip == branch.tip:
            yield branch
        elif tip:
            _keep(branch, "it moved while its workspace was being removed")


def _keep(branch: Spent, why: str) -> None:
    log = Log("workspace", taskId=branch.task_id, repo=branch.repo)
    log.warn("branch_kept", f"kept the branch {branch.name} in {branch.repo}: {why}")
