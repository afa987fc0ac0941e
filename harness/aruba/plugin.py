"""The `aruba` fixture, and the tags that change it."""

import shutil
from collections.abc import Iterator
from pathlib import Path

import pytest

from ..gherkin.collection import PROJECT, SCENARIO, packs_of
from ..gherkin.features import tags_of
from ..gherkin.places import ROW
from ..world.world import World
from .folder import copy_tree
from .session import Aruba
from .support_code import lint, root_of

NO_CLOBBER = "no-clobber"
ANNOUNCED = {
    "announce": {"command", "directory", "stdout", "stderr"},
    "announce-output": {"stdout", "stderr"},
    **{f"announce-{topic}": {topic} for topic in ("command", "directory", "stdout", "stderr")},
}


def _tags(item: pytest.Item) -> set[str]:
    if SCENARIO not in item.stash:
        return set()
    return tags_of(item.stash[SCENARIO]) | (item.stash[ROW].tags if ROW in item.stash else set())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """A file whose scenarios hand their folder on is not split between shards."""
    chained = {item.path for item in items if NO_CLOBBER in _tags(item)}
    for item in items:
        if item.path in chained:
            item.add_marker(pytest.mark.xdist_group(item.nodeid.partition("::")[0]))


@pytest.fixture(scope="session")
def aruba_leftovers(
    request: pytest.FixtureRequest, tmp_path_factory: pytest.TempPathFactory
) -> Path | None:
    """Where a scenario's working folder waits for the next, if any scenario wants one."""
    wanted = any(NO_CLOBBER in _tags(item) for item in request.session.items)
    return tmp_path_factory.mktemp("aruba") / "last" if wanted else None


@pytest.fixture
def aruba(
    request: pytest.FixtureRequest, world: World, aruba_leftovers: Path | None
) -> Iterator[Aruba]:
    project, tags = request.node.stash[PROJECT], _tags(request.node)
    root = root_of(project)
    aruba = Aruba(world, root, project.settings.aruba)
    aruba.commands.announced.update(*(ANNOUNCED.get(tag, ()) for tag in tags))
    if "keep-ansi-escape-sequences" in tags:
        aruba.options.remove_ansi_escape_sequences = False
    if "disable-bundler" in tags:
        aruba.leave_bundler()
    if aruba_leftovers and NO_CLOBBER in tags:
        earlier = [aruba_leftovers, root / aruba.options.working_directory]
        if found := next(filter(Path.is_dir, earlier), None):
            copy_tree(found, aruba.folder.top)
    yield aruba
    if aruba_leftovers and not world.kept:
        world.close()
        shutil.rmtree(aruba_leftovers, ignore_errors=True)
        aruba.folder.top.mkdir(parents=True, exist_ok=True)
        shutil.move(aruba.folder.top, aruba_leftovers)


def pytest_bdd_before_scenario(request: pytest.FixtureRequest) -> None:
    """So that a step of another pack, or of the author's, finds the same folder and variables."""
    if "aruba" in packs_of(request.node):
        request.getfixturevalue("aruba")


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    """Ruby that was not run may be why a scenario failed."""
    failed = [each for each in terminalreporter.getreports("failed") if hasattr(each, "crewspec")]
    # By pytest's name for it, since a remote worker has the file in another place.
    for problem in lint(terminalreporter.config.rootpath / each.fspath for each in failed):
        terminalreporter.write_line(str(problem))
