"""Where a scenario runs, in an xdist worker too: putting what its report needs on pytest's."""

import contextlib
import marshal
import shlex
import time
from collections.abc import Generator, Sequence
from pathlib import Path

import msgspec
import pytest

from ..gherkin.places import short
from ..world.files import Json
from ..world.plugin import AGENT, WORLD
from ..world.under_test import programs_of
from ..world.world import World
from . import folder
from .failures import LAST_COMMANDS
from .plan import is_scenario, plan_of
from .results import Event, Subject, dumps
from .timeline import clipped, commands, timeline
from .witnesses import witnesses_of
from .writer import Observed, ReportWriter

#: One that every Python we run on reads, since a remote worker's may be another.
MARSHAL_VERSION = 4
_WRITER = pytest.StashKey[ReportWriter]()
_LEFT_OUT = pytest.StashKey[set[pytest.Item]]()
#: A worker's plan, until a report has carried it to the main process, which collects nothing.
_UNSENT_PLAN = pytest.StashKey[str]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("crewspec").addoption(
        "--report-dir",
        metavar="FOLDER",
        default="reports",
        help="where index.html and the other reports go (default: reports)",
    )


@pytest.hookimpl(tryfirst=True)  # before pytest's own JUnit writer looks for its path
def pytest_configure(config: pytest.Config) -> None:
    runs_nothing = ("collectonly", "help", "markers", "setupplan", "showfixtures", "cacheshow")
    if hasattr(config, "workerinput") or any(config.getoption(o, None) for o in runs_nothing):
        return
    place = config.invocation_params.dir / Path(config.getoption("report_dir")).expanduser()
    try:
        folder.prepare(place)
    except folder.Unusable as error:
        raise pytest.UsageError(f"{error}; name another folder with --report-dir") from None
    config.option.xmlpath = config.option.xmlpath or str(place / folder.JUNIT)
    writer = config.stash[_WRITER] = ReportWriter(config, place)
    config.pluginmanager.register(writer)


def pytest_deselected(items: Sequence[pytest.Item]) -> None:
    for item in filter(is_scenario, items):
        item.config.stash.setdefault(_LEFT_OUT, set()).add(item)


@pytest.hookimpl(tryfirst=True)  # a later one may end the run
def pytest_collection_finish(session: pytest.Session) -> None:
    stash = session.config.stash
    plan = plan_of(session, left_out=len(stash.get(_LEFT_OUT, ())))
    if _WRITER in stash:
        stash[_WRITER].plan = plan
    elif hasattr(session.config, "workerinput"):
        stash[_UNSENT_PLAN] = dumps(plan)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if _UNSENT_PLAN in item.config.stash:
        vars(report)["plan"] = item.config.stash[_UNSENT_PLAN]
        del item.config.stash[_UNSENT_PLAN]
    if hasattr(report, "crewspec"):
        vars(report)["observed"] = msgspec.to_builtins(_observed(item, report.failed))
    return report


@pytest.hookimpl(wrapper=True)
def pytest_report_to_serializable(
    config: pytest.Config,
) -> Generator[None, Json | None, Json | None]:
    """xdist sends a report value by value, in Python, which is far slower than as one."""
    data = yield
    if data and hasattr(config, "workerinput") and ".feature::" in data.get("nodeid", ""):
        with contextlib.suppress(ValueError):  # a plugin has added an object of its own
            return {"packed": marshal.dumps(data, MARSHAL_VERSION)}
    return data


@pytest.hookimpl(tryfirst=True)
def pytest_report_from_serializable(data: Json) -> None:
    if "packed" in data:
        data |= marshal.loads(data.pop("packed"))


def _observed(item: pytest.Item, failed: bool) -> Observed:
    found = Observed(last_commands=list(map(clipped, item.stash.get(LAST_COMMANDS, []))))
    if agent := item.stash.get(AGENT, None):
        found.tested.append(Subject("agent", *agent))
    if world := item.stash.get(WORLD, None):
        try:
            _look_into(item, world, found, failed)
        except Exception as error:  # a world in any state must not cost the run its verdict
            note = clipped(f"the report could not read the rest: {error!r}")
            found.timeline.append(Event(time.time(), "log", note, trouble=True))
    found.timeline = timeline(found.timeline)
    return found


def _look_into(item: pytest.Item, world: World, found: Observed, failed: bool) -> None:
    found.home = str(world.home)
    found.timeline += commands(world)
    used = {event.channel for event in found.timeline}
    started = {name: list(each.given) for name, each in world.programs.items() if name in used}
    for name, words in (started | programs_of(item)).items():
        found.tested.append(Subject("program", name, shlex.join(map(_short_word, words))))
    for witness in witnesses_of(item):
        since = found.timeline[0].at if found.timeline else 0
        found.timeline += witness.events(world, since)
        if failed:
            found.evidence += witness.evidence(world)


def _short_word(word: str) -> str:
    """With `./` for a file that is here, which would otherwise read as one on the PATH."""
    if not word.startswith("/"):
        return word
    name = short(Path(word))
    return name if "/" in name else f"./{name}"
