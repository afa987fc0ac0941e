"""A fresh world for each scenario, and nothing left of it afterwards."""

import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path

import pytest

from . import janitor
from .implementation import default_command, resolve, why_no_sandbox
from .world import World

#: On a test item from its first use of `world` until its teardown, so reports can look inside.
WORLD = pytest.StashKey[World]()


def _crew_command(config: pytest.Config) -> list[str]:
    try:
        return resolve(config.getoption("crew"), config.invocation_params.dir)
    except ValueError as error:
        raise pytest.UsageError(f"--crew: {error}") from None


@pytest.fixture(scope="session")
def crew_command(pytestconfig: pytest.Config) -> list[str]:
    return _crew_command(pytestconfig)


@pytest.fixture(scope="session")
def worlds_folder() -> Iterator[Path]:
    # Not pytest's own temporary folder: a unix socket's path must fit in about 100 bytes.
    folder = Path(tempfile.mkdtemp(prefix="cs-", dir="/tmp")).resolve()
    with janitor.watching(folder):
        yield folder


@pytest.fixture
def world(
    request: pytest.FixtureRequest, worlds_folder: Path, crew_command: list[str]
) -> Iterator[World]:
    confined = request.node.get_closest_marker("sandbox") is not None
    root = Path(tempfile.mkdtemp(prefix="", dir=worlds_folder))
    world = World(root, crew_command, request.config.getoption("wait"), confined=confined)
    request.node.stash[WORLD] = world
    yield world
    del request.node.stash[WORLD]
    world.close()
    if not world.kept:
        shutil.rmtree(root, ignore_errors=True)


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "sandbox: needs the platform's sandbox runner")
    if config.getoption("crew") != default_command():
        _crew_command(config)  # a mistake ends the run before it replaces the last one's reports


def pytest_runtest_setup(item: pytest.Item) -> None:
    if item.get_closest_marker("sandbox") and (reason := why_no_sandbox()):
        pytest.skip(f"no sandbox runner: {reason}")
