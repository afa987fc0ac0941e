"""The attic"""

from .. import then, when
from . import CrewWorld, matchers
from .commands import I


@when("I list the attic")
def list_attic(world: CrewWorld) -> None:
    world.crew.run(world.operations.restore())


@when(I + 'restore "{task}"', example='I restore "TASK-1"')
def restore(world: CrewWorld, trying: bool, task: str) -> None:
    world.crew.run(world.operations.restore(task), check=not trying)


@when(
    I + 'empty the attic[ of "{task}"][ of what is over {days:d} day[s] old]',
    example="I empty the attic of what is over 30 days old",
)
def forget(world: CrewWorld, trying: bool, task: str | None, days: int | None) -> None:
    world.crew.run(world.operations.restore(task, forget=True, older_than=days), check=not trying)


@then(
    'the clone of "{repo}" {verb:keeps|does not keep} the commit "{subject}"[ on "{branch}"]',
    example='the clone of "alpha" keeps the commit "add notes"',
)
def keeps_commit(world: CrewWorld, repo: str, verb: str, subject: str, branch: str | None) -> None:
    """That branch, or else some ref, leads to it, so git will never collect it."""
    subject = world.expand(subject)
    if verb != "keeps":
        world.refuse_unknown_names(subject)
    subjects = world.git.subjects(world.places.clone(repo), branch or "--all")
    holds = subjects and (subject in subjects) == (verb == "keeps")
    world.expect.now(f"a clone that {verb} {subject!r}", subjects, holds)


@then(
    'the attic has a file "{name}" with "{text}"',
    example='the attic has a file "alpha/.env" with "TOKEN=1"',
)
def has_file(world: CrewWorld, name: str, text: str) -> None:
    """A plain file whose path ends that way, in a folder that only the user may enter."""
    attic = world.places.attic
    found = [path.read_text() for path in attic.rglob(name) if path.is_file()]
    holds = any(matchers.contains(each, world.expand(text)) for each in found)
    world.expect.now(f"{name} in {attic}, with {text!r}", found, holds)
    mode = attic.stat().st_mode & 0o777
    world.expect.now(f"{attic} to be private", oct(mode), mode == 0o700)


@then('the attic has no file "{name}"', example='the attic has no file "index.js"')
def has_no_file(world: CrewWorld, name: str) -> None:
    found = world.places.attic.rglob(world.place(world.expand(name)))
    world.absent(f"no {name} in the attic", [str(path) for path in found])
