"""Status and the dashboard"""

from dataclasses import dataclass, field

import pytest

from .. import given, then, when
from . import CrewWorld, matchers


@when("I ask for the status on a terminal", must_succeed=True)
def status_on_terminal(world: CrewWorld) -> None:
    world.crew.on_terminal(world.operations.status()).wait().succeeded()


@when("I open the dashboard")
def open_dashboard(world: CrewWorld) -> None:
    world.terminal.run(world.crew, world.operations.status(watch=True))


@then("the status comes to mention {phrases:list}", example='the status comes to mention "quiet"')
def status_eventually(world: CrewWorld, phrases: list[str]) -> None:
    """Asks again and again, for what takes time to show."""

    def ask() -> str:
        world.crew.run(world.operations.status())
        return world.output.text()

    world.subject("the status", ask).has(matchers.MENTIONS_ALL, phrases)


@dataclass
class Note:
    file_times: dict[str, int] = field(default_factory=dict)
    commands: int = 0


@pytest.fixture
def noted() -> Note:
    return Note()


@given("I note crew's files")
def note_files(world: CrewWorld, noted: Note) -> None:
    """Its state, the clones and the workspaces, but not what a source keeps for itself."""
    noted.file_times, noted.commands = world.state.file_times(), world.commands.count()


@then("crew's files are as I noted them")
def files_unchanged(world: CrewWorld, noted: Note) -> None:
    """None was written, added or removed."""
    world.expect.now("an earlier step that noted some files", "none", noted.file_times)
    ran_since = world.commands.count() > noted.commands or world.processes()
    world.expect.now("a command to have run since they were noted", "none", ran_since)
    changed = {path for path, _ in world.state.file_times().items() ^ noted.file_times.items()}
    world.absent("no file changed", sorted(changed))
