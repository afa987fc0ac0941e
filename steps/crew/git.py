"""Git itself"""

import re

import pytest

from .. import given, then
from . import CrewWorld


@given("git is {major:d}.{minor:d} or later", example="git is 2.54 or later")
def git_version(world: CrewWorld, major: int, minor: int) -> None:
    """The scenario is skipped with an older one."""
    said = world.run("git", "version").stdout.strip()
    if tuple(map(int, re.findall(r"\d+", said)[:2])) < (major, minor):
        pytest.skip(f"it needs git {major}.{minor}, and this is {said}")


@then('the clone of "{repo}" is sound', example='the clone of "alpha" is sound')
def is_sound(world: CrewWorld, repo: str) -> None:
    """`git fsck` passes there."""
    world.repos.git(world.places.clone(repo), "fsck", "--no-dangling")


@then(
    'the attic keeps the commit "{subject}" of "{repo}"',
    example='the attic keeps the commit "add notes" of "alpha"',
)
def attic_keeps(world: CrewWorld, subject: str, repo: str) -> None:
    """In a repository that was saved there, and that passes `git fsck`."""
    subjects = []
    for repository in world.places.attic.glob(f"*/*/repositories/{repo}.git"):
        world.repos.git(repository, "fsck", "--no-dangling")
        subjects += world.git.subjects(repository, "--all")
    world.expect.now(f"a repository in the attic with {subject!r}", subjects, subject in subjects)
