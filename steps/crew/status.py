"""Status and the dashboard"""

import pytest

from .. import given, then, when
from . import CrewWorld


@when("I ask for the status on a terminal")
def status_on_terminal(world: CrewWorld) -> None:
    world.crew.on_terminal(world.operations.status()).wait().succeeded()


@when("I open the dashboard")
def open_dashboard(world: CrewWorld) -> None:
    world.terminal.run(world.crew, world.operations.status(watch=True))


@then("the status comes to mention {phrases:list}", example='the status comes to mention "quiet"')
def status_eventually(world: CrewWorld, phrases: list[str]) -> None:
    """Asks again and again, for what takes time to show."""
    world.expect.eventually(
        f"a status that mentions {phrases}",
        lambda: world.crew.run(world.operations.status()).output,
        lambda seen: all(world.output.mentions(seen, phrase) for phrase in phrases),
    )


@pytest.fixture
def noted_files() -> dict[str, int]:
    return {}


@given("I note crew's files")
def note_files(world: CrewWorld, noted_files: dict[str, int]) -> None:
    """Its state, the clones and the workspaces, but not what a source keeps for itself."""
    noted_files.update(world.state.file_times())


@then("crew's files are as I noted them")
def files_unchanged(world: CrewWorld, noted_files: dict[str, int]) -> None:
    """None was written, added or removed."""
    world.expect.now("an earlier step that noted some files", "none", noted_files)
    changed = {path for path, _ in world.state.file_times().items() ^ noted_files.items()}
    world.absent("no file changed", sorted(changed))
