"""crew in pytest: `--crew`, the tag `@sandbox`, and the fixtures that crew's steps take."""

import os
import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from functools import cache, partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

import pytest

from ..gherkin.collection import packs_of
from ..workers import runs_elsewhere
from ..world.plugin import NewWorld
from ..world.programs import resolve
from .trackers import Tracker
from .world import CrewWorld

if TYPE_CHECKING:
    from fakes.models.server import ModelServer
    from fakes.models.vendors import Vendors


def default_command() -> str:
    return shlex.quote(str(Path(sys.executable).with_name("crew")))


@cache
def why_no_sandbox() -> str | None:
    """Start the platform's runner for real: being installed does not mean that it may run."""
    if sys.platform == "darwin":
        trial = ["sandbox-exec", "-p", "(version 1)(allow default)", "true"]
    else:
        trial = ["bwrap", "--unshare-all", "--ro-bind", "/", "/", "true"]
    if not shutil.which(trial[0]):
        return f"{trial[0]} is not installed"
    done = subprocess.run(trial, capture_output=True, text=True)
    return f"{trial[0]} cannot start here: {done.stderr.strip()}" if done.returncode else None


def _crew_command(config: pytest.Config) -> list[str]:
    try:
        return resolve(config.getoption("crew"), config.invocation_params.dir)
    except ValueError as error:
        raise pytest.UsageError(f"--crew: {error}") from None


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("crewspec").addoption(
        "--crew",
        metavar="COMMAND",
        default=default_command(),
        help="the implementation under test (default: the crew installed beside crewspec)",
    )


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "sandbox: needs the platform's sandbox runner")
    if config.getoption("crew") != default_command() and not runs_elsewhere(config):
        _crew_command(config)  # a mistake ends the run before it replaces the last one's reports


def pytest_runtest_setup(item: pytest.Item) -> None:
    confined = item.get_closest_marker("sandbox") and "crew" in packs_of(item)
    if confined and (reason := why_no_sandbox()):
        pytest.skip(f"no sandbox runner: {reason}")


@pytest.fixture(scope="session")
def crew_command(pytestconfig: pytest.Config) -> list[str]:
    return _crew_command(pytestconfig)


@pytest.fixture
def new_world(request: pytest.FixtureRequest, new_world: NewWorld) -> NewWorld:
    if "crew" not in packs_of(request.node):  # a run may hold suites with and without it
        return new_world
    confined = request.node.get_closest_marker("sandbox") is not None
    return partial(CrewWorld, crew=request.getfixturevalue("crew_command"), confined=confined)


@pytest.fixture
def tracker(world: CrewWorld) -> Tracker:
    return Tracker(world)


@pytest.fixture
def stand_in_model(world: CrewWorld) -> Iterator["ModelServer"]:
    """Puts the real agent CLIs on the world's PATH, signed in to a scripted model."""
    programs = os.environ.get("CREWSPEC_REAL_AGENTS")
    if not programs:
        pytest.skip("the real agent CLIs run only under `make test-agents`")
    with import_module("crewspec.fakes.models.server").ModelServer() as server:
        world.env |= server.sign_in(world.home)
        world.env["PATH"] += os.pathsep + programs
        world.names["model"] = server.url.removeprefix("http://")
        yield server


@pytest.fixture
def vendors(world: CrewWorld, stand_in_model: "ModelServer") -> Iterator["Vendors"]:
    """The login servers of claude and codex, in front of the scripted model."""
    module = import_module("crewspec.fakes.models.vendors")
    with module.Vendors(stand_in_model, world.home / "certificates") as server:
        yield server
