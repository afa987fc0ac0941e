"""A fresh world for each scenario, and nothing left of it afterwards, unless `--keep` asks."""

import argparse
import shlex
import shutil
import tempfile
from collections.abc import Callable, Generator, Iterator
from pathlib import Path

import pytest

from . import clean_up
from .files import write_launcher, write_whole
from .world import World

#: On a test item from its first use of `world` until its teardown, so reports can look inside.
WORLD = pytest.StashKey[World]()

#: Takes the world's folder, and how long its checks may poll.
NewWorld = Callable[[Path, float], World]


def positive_seconds(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"{text} is not a positive number of seconds")
    return float(text)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("crewspec")
    group.addoption(
        "--wait",
        metavar="SECONDS",
        type=positive_seconds,
        default=20.0,
        help="how long a step polls before it fails (default: 20)",
    )
    group.addoption(
        "--keep",
        action="store_true",
        help="leave a failed scenario's files and sessions, and print how to open a shell there",
    )


@pytest.fixture(scope="session")
def worlds_folder() -> Iterator[Path]:
    with clean_up.folder_for_worlds() as folder:
        yield folder


@pytest.fixture
def new_world() -> NewWorld:
    """A pack whose steps need more in their world overrides this."""
    return World


@pytest.fixture
def world(
    request: pytest.FixtureRequest, worlds_folder: Path, new_world: NewWorld
) -> Iterator[World]:
    root = Path(tempfile.mkdtemp(prefix="", dir=worlds_folder))
    world = request.node.stash[WORLD] = new_world(root, request.config.getoption("wait"))
    yield world
    del request.node.stash[WORLD]
    world.close()
    if not world.kept:
        shutil.rmtree(root, ignore_errors=True)


def _keep(world: World) -> str:
    """Leave it as it is, and say how to get in and how to be rid of it."""
    conveniences = world.root / "shell-bin"
    for name, command in world.shell_commands().items():
        write_launcher(conveniences / name, command)
    variables = {**world.env, "PATH": f"{conveniences}:{world.env['PATH']}", "PS1": "(world) $ "}
    enter = ["env", "-i", *(f"{name}={value}" for name, value in variables.items()), "/bin/sh"]
    script = f'#!/bin/sh\ncd {shlex.quote(str(world.cwd))}\nexec {shlex.join(enter)} "$@"\n'
    shell = write_whole(world.root / clean_up.SHELL, script, 0o700)
    discard = write_whole(world.root / "discard", clean_up.discard_script(world.root), 0o700)
    world.kept = True
    return f"open a shell in it:  {shell}\nend and remove it:   {discard}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and WORLD in item.stash and item.config.getoption("keep"):
        vars(report)["kept_world"] = _keep(item.stash[WORLD])
    return report


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    for report in terminalreporter.getreports("failed"):
        if kept := getattr(report, "kept_world", None):
            terminalreporter.write_sep("-", f"kept the world of {report.head_line}")
            terminalreporter.write_line(kept)
