"""Repos and worktrees"""

import os

from .. import given, then
from . import CrewWorld


@given("[a ]cloned repo[s] {repos:list}", example='a cloned repo "alpha"')
def cloned(world: CrewWorld, repos: list[str]) -> None:
    """Each has `README.md` and `app.txt` on `main`, and a remote of its own."""
    for repo in repos:
        world.repos.clone(repo)


@given(
    'the {side:clone|remote} of "{repo}" has a commit "{subject}" on "{branch}"',
    example='the clone of "alpha" has a commit "earlier work" on "crew/fixture-task-1"',
)
def extra_commit(world: CrewWorld, side: str, repo: str, subject: str, branch: str) -> None:
    """The other side does not have it. The branch is made if it is new."""
    folder = world.places.clone(repo) if side == "clone" else world.repos.remote(repo)
    world.repos.commit_on(folder, branch, subject)


@then('"{task}" has [a ]worktree[s] of {repos:list}', example='"TASK-1" has a worktree of "alpha"')
def has_worktrees(world: CrewWorld, task: str, repos: list[str]) -> None:
    """Those and no others: in its workspace, on its branch, and known to git."""
    wanted = dict.fromkeys(repos, world.places.branch(task))
    world.expect.equal(f"the worktrees of {task}", lambda: world.git.worktrees_of(task), wanted)


@then('"{task}" has no worktree', example='"TASK-1" has no worktree')
def has_no_worktree(world: CrewWorld, task: str) -> None:
    world.git.require_readable()
    world.absent(f"no worktree of {task}", world.git.worktrees_of(task))


@then('"{task}" has no branch', example='"TASK-1" has no branch')
def has_no_branch(world: CrewWorld, task: str) -> None:
    world.git.require_readable()
    branch = world.places.branch(task)
    world.absent(f"no clone with the branch {branch}", world.git.clones_with_branch_of(task))


@then('"{task}" has no workspace', example='"TASK-1" has no workspace')
def has_no_workspace(world: CrewWorld, task: str) -> None:
    """Neither the folder, nor a worktree that git still lists in it."""
    folder = world.places.workspace(task)
    held = sorted(path.name for path in folder.glob("*"))
    world.absent(f"no folder {folder}", os.path.lexists(folder) and f"it is there, with {held}")
    has_no_worktree(world, task)


@then('"{task}" has an empty workspace', example='"TASK-1" has an empty workspace')
def has_empty_workspace(world: CrewWorld, task: str) -> None:
    """It holds nothing but dot files, and its marker names no repo."""
    world.expect.includes(f"the marker of {task}", lambda: world.state.marker(task), {"repos": []})
    held = [path.name for path in world.places.workspace(task).glob("[!.]*")]
    world.absent(f"nothing in the workspace of {task}", held)
    has_no_worktree(world, task)


@then(
    'the clone of "{repo}" has {count:d} worktree[s]',
    example='the clone of "alpha" has 1 worktree',
)
def worktree_count(world: CrewWorld, repo: str, count: int) -> None:
    """Not counting the clone itself."""
    world.git.require_readable(repo)
    world.expect.eventually(
        f"{count} worktrees of {repo}",
        lambda: world.git.worktrees(repo),
        lambda seen: len(seen) == count,
    )


@then(
    'the worktree of "{repo}" for "{task}" is at "{revision}"',
    example='the worktree of "alpha" for "TASK-1" is at "origin/main"',
)
def worktree_is_at(world: CrewWorld, repo: str, task: str, revision: str) -> None:
    wanted = world.repos.git(world.places.clone(repo), "rev-parse", revision)
    worktree = world.places.worktree(task, repo)
    world.expect.equal(f"{worktree} at {revision}", lambda: world.git.commit(worktree), wanted)


@then(
    'the worktree of "{repo}" for "{task}" has the commit "{subject}"',
    example='the worktree of "alpha" for "TASK-1" has the commit "add notes"',
)
def worktree_has_commit(world: CrewWorld, repo: str, task: str, subject: str) -> None:
    worktree, subject = world.places.worktree(task, repo), world.expand(subject)
    world.expect.eventually(
        f"the commit {subject!r} in {worktree}",
        lambda: world.git.subjects(worktree),
        lambda seen: subject in seen,
    )
