"""A fresh world for each scenario, and nothing left of it afterwards, unless `--keep` asks."""

import argparse
import contextlib
import signal
import tempfile
from collections.abc import Callable, Generator, Iterator
from pathlib import Path

import pytest
from pytest_bdd.parser import Feature, Scenario, Step

from ..gherkin.calls import StepCall
from ..gherkin.inner_steps import outermost
from ..gherkin.unique import WORD
from . import clean_up
from .expectations import UNIQUE, Expectations
from .files import write_whole
from .polling import Mismatch, labelled
from .shell import shell_script
from .under_test import programs_of
from .world import World

#: On a test item from its first use of `world` until its teardown, so reports can look inside.
WORLD = pytest.StashKey[World]()

#: The name and the command of the agent that an item talks to, for the reports.
AGENT = pytest.StashKey[tuple[str, str]]()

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
        "--update",
        action="store_true",
        help="write what was seen in place of exact texts and golden files that do not hold",
    )
    group.addoption(
        "--keep",
        action="store_true",
        help="leave a failed scenario's files and sessions, and print how to open a shell there",
    )


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("update"):
        config.pluginmanager.import_plugin("crewspec.updating.plugin")


@pytest.fixture(scope="session")
def worlds_folder() -> Iterator[Path]:
    # A job that a script put in the background ignores these, and so would all that it starts.
    for number in (signal.SIGINT, signal.SIGQUIT, signal.SIGHUP):
        if signal.getsignal(number) is signal.SIG_IGN:
            signal.signal(number, lambda *_: None)
    with clean_up.folder_for_worlds() as folder:
        yield folder


@pytest.fixture(scope="session")
def worlds_bin(worlds_folder: Path) -> Iterator[clean_up.Bin]:
    with contextlib.closing(clean_up.Bin()) as finished:
        yield finished


@pytest.fixture
def new_world() -> NewWorld:
    """A pack whose steps need more in their world overrides this."""
    return World


@pytest.fixture
def world(
    request: pytest.FixtureRequest,
    worlds_folder: Path,
    worlds_bin: clean_up.Bin,
    new_world: NewWorld,
) -> Iterator[World]:
    world = request.node.stash[WORLD] = open_world(request.node, worlds_folder, new_world)
    yield world
    del request.node.stash[WORLD]
    world.close()
    if not world.kept:
        worlds_bin.add(world.root)


def open_world(item: pytest.Item, folder: Path, new_world: NewWorld) -> World:
    world = new_world(Path(tempfile.mkdtemp(prefix="", dir=folder)), item.config.getoption("wait"))
    for name, command in programs_of(item).items():
        world.add_program(name, command)
    world.expectations = Expectations(item.path, item.stash.get(WORD, UNIQUE))
    return world


def pytest_crewspec_before_call(request: pytest.FixtureRequest, call: StepCall) -> None:
    if world := request.node.stash.get(WORLD, None):
        world.begin(call)


@pytest.hookimpl(trylast=True)  # once the last step has been noted as passed
def pytest_bdd_after_step(
    request: pytest.FixtureRequest, feature: Feature, scenario: Scenario, step: Step
) -> None:
    if WORLD not in request.node.stash or step is not scenario.steps[-1]:
        return
    for call, check in request.node.stash[WORLD].story.last_checks:
        try:
            check()
        except Exception as error:
            request.config.hook.pytest_bdd_step_error(
                request=request,
                feature=feature,
                scenario=scenario,
                step=outermost(call.step),
                step_func=call.definition.context.step_func,
                step_func_args=call.arguments,
                exception=error,
            )
            raise


@pytest.hookimpl(tryfirst=True)  # before any report takes the message
def pytest_bdd_step_error(
    request: pytest.FixtureRequest, step: Step, exception: BaseException
) -> None:
    """Add to a failure what the world knows of its cause."""
    if WORLD not in request.node.stash or not isinstance(exception, AssertionError):
        return
    world = request.node.stash[WORLD]
    # The world may be in any state, and nothing here may take the place of the failure.
    with contextlib.suppress(AssertionError, OSError, ValueError):
        if isinstance(exception, Mismatch) and exception.saw_nothing:
            calls = [call for call in world.story.calls[-1:] if outermost(call.step) is step]
            if lines := [line for call in calls for line in world.instead(call)]:
                exception.saw_instead("\n".join(lines))
    with contextlib.suppress(AssertionError, OSError, ValueError):
        if mishaps := world.mishaps():
            earlier = labelled("earlier", "\n".join(mishaps))
            exception.args = (f"{exception}\n{earlier}",)


def _keep(world: World) -> str:
    """Leave it as it is, and say how to get in and how to be rid of it."""
    shell = write_whole(world.root / clean_up.SHELL, shell_script(world), 0o700)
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
            host = hasattr(report, "node") and report.node.gateway.spec.ssh
            where = f" on {host}" if host else ""
            terminalreporter.write_sep("-", f"kept the world of {report.head_line}{where}")
            terminalreporter.write_line(kept)
