"""A scripted forge"""

from typing import TYPE_CHECKING

from .. import given, then
from . import CrewWorld

if TYPE_CHECKING:
    from harness.crew.scripted_forge import ScriptedForge
else:
    from crewspec.crew.scripted_forge import ScriptedForge


@given("a scripted forge")
def scripted_forge(world: CrewWorld) -> None:
    """It is the only one in `forges`, and serves each cloned repo. Its token is that of `me`."""
    ScriptedForge(world).install()


@given(
    'the scripted forge shows for "{task}" in "{repo}":',
    doc="yaml",
    example='the scripted forge shows for "TASK-1" in "alpha":\n'
    "checks: [{name: lint, state: failed, log: oops}]",
)
def shows(world: CrewWorld, task: str, repo: str, docstring: str) -> None:
    """The keys of a pull request, as the protocol has them, in place of those given before. A check
    is of the present head. A review or comment is an old one by `ada`, who can write."""
    ScriptedForge(world).show(task, repo, world.yaml(docstring))


@given(
    "the scripted forge has the errors {errors:rest}",
    example="the scripted forge has the errors {list: down}",
)
def errors(world: CrewWorld, errors: str) -> None:
    """YAML, by command. `{}` mends it."""
    ScriptedForge(world).fail(world.yaml(errors))


@then(
    'the scripted forge has {count:d} pull request[s][, the last based on "{branch}"]',
    example='the scripted forge has 1 pull request, the last based on "main"',
)
def pull_requests(world: CrewWorld, count: int, branch: str | None) -> None:
    forge = ScriptedForge(world)
    world.expect.equal("the number of pull requests", lambda: len(forge.pulls()), count)
    if branch:
        world.expect.equal("the base of the last", lambda: forge.pulls()[-1]["base"], branch)


@then(
    'the scripted forge had {count:d} "{name}" call[s]',
    example='the scripted forge had 1 "list" call',
)
def calls(world: CrewWorld, count: int, name: str) -> None:
    forge = ScriptedForge(world)
    world.expect.equal(f"the calls of {name}", lambda: forge.calls().count(name), count)


@then(
    'the latest commits of "{branch}" at the remote of "{repo}" are {subjects:list}',
    example='the latest commits of "main" at the remote of "alpha" are "fix" and "work"',
)
def pushed(world: CrewWorld, branch: str, repo: str, subjects: list[str]) -> None:
    """The newest first."""
    log = ("log", "--ignore-missing", "--format=%s", f"--max-count={len(subjects)}", branch, "--")

    def latest() -> list[str]:
        return world.repos.git(world.repos.remote(repo), *log).splitlines()

    world.expect.equal(f"the commits of {branch}", latest, subjects)
