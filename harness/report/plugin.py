"""Gathers results wherever scenarios run, and writes the reports once, in the main process."""

import platform
import shutil
import time
from collections import Counter
from collections.abc import Generator
from pathlib import Path

import msgspec
import pytest

from ..crew.world import CrewWorld
from ..gherkin.lint.problem import shown
from ..world.files import Json
from ..world.plugin import WORLD
from ..world.world import World
from . import folder
from .evidence import evidence
from .results import FORMAT, VERSION, Event, Mutation, Results, Scenario, Status
from .timeline import clipped, timeline

#: Set by `crewspec mutate` before the reports are written.
MUTATION = pytest.StashKey[Mutation]()
LONGEST_MESSAGE = 20_000


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("crewspec").addoption(
        "--report-dir",
        metavar="FOLDER",
        default="reports",
        help="where index.html, results.json, cucumber.json and junit.xml go (default: reports)",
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
    config.pluginmanager.register(ReportWriter(config, place))


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if hasattr(report, "crewspec") and WORLD in item.stash:
        vars(report)["observed"] = _observed(item.stash[WORLD], report.failed)
    return report


def _observed(world: World, failed: bool) -> Json:
    found: Json = {"timeline": [], "evidence": []}
    try:
        found["timeline"] += timeline(world)
        if failed and isinstance(world, CrewWorld):
            found["evidence"] += evidence(world)
    except Exception as error:  # a world in any state must not cost the run its verdict
        note = clipped(f"the report could not read the rest: {error!r}")
        found["timeline"].append(Event(time.time(), "log", note, trouble=True))
    return dict(msgspec.to_builtins(found))


def _message(report: pytest.TestReport | pytest.CollectReport) -> str:
    if isinstance(report.longrepr, tuple):
        return report.longrepr[2].removeprefix("Skipped: ")
    return clipped(getattr(report, "wasxfail", "") or report.longreprtext, LONGEST_MESSAGE)


def _scenario(report: pytest.TestReport) -> Scenario:
    path, _, label = report.nodeid.partition("::")
    # All that is known of a scenario whose xdist worker died.
    bare = {"name": label, "feature": Path(path).stem, "path": path, "line": 1}
    known: Json = getattr(report, "crewspec", bare)
    facts = {
        **known,
        **getattr(report, "observed", {}),
        "path": shown(Path(known["path"])),
        "label": label,
        "status": report.outcome,
        "seconds": round(report.duration, 4),
        "message": _message(report),
        "conversation": getattr(report, "conversation", None),
    }
    scenario = msgspec.convert(facts, Scenario)
    for step in scenario.steps:
        step.seconds = round(step.seconds, 4)
        step.error = clipped(step.error, LONGEST_MESSAGE) if step.error else None
    return scenario


class ReportWriter:
    def __init__(self, config: pytest.Config, place: Path) -> None:
        self._config = config
        self._place = place
        self._started = time.time()
        self._scenarios: dict[str, Scenario] = {}
        self._others: dict[str, Status] = {}
        self._problems: list[str] = []

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._problems.append(_message(report))

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.passed and report.when != "call":
            return
        if report.when == "teardown" and (scenario := self._scenarios.get(report.nodeid)):
            scenario.status = "failed"
            scenario.message = (
                f"{scenario.message}\n\nWhile clearing up:\n{_message(report)}".strip()
            )
        elif hasattr(report, "crewspec") or self._lost_its_worker(report):
            self._scenarios[report.nodeid] = _scenario(report)
        elif self._others.get(report.nodeid) != "failed":
            self._others[report.nodeid] = report.outcome

    @staticmethod
    def _lost_its_worker(report: pytest.TestReport) -> bool:
        return ".feature::" in report.nodeid and report.when not in ("setup", "call", "teardown")

    @pytest.hookimpl(trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        missing = session.testscollected - len(self._scenarios) - len(self._others)
        if missing > 0:
            self._problems.append(
                f"The run stopped early: {missing} of {session.testscollected} tests did not run."
            )
        results = Results(
            FORMAT,
            VERSION,
            crew=self._config.getoption("crew"),
            platform=f"{platform.system()} {platform.machine()}",
            started=self._started,
            seconds=round(time.time() - self._started, 3),
            scenarios=sorted(self._scenarios.values(), key=lambda s: (s.path, s.line, s.label)),
            other_tests=dict(Counter(self._others.values())),
            problems=list(dict.fromkeys(self._problems)),
            mutation=self._config.stash.get(MUTATION, None),
        )
        folder.write(self._place, results)
        junit = self._config.invocation_params.dir / Path(self._config.option.xmlpath).expanduser()
        if junit.is_file() and junit.resolve() != (self._place / folder.JUNIT).resolve():
            shutil.copyfile(junit, self._place / folder.JUNIT)

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._scenarios:
            terminalreporter.write_line(f"report: {shown(self._place / folder.PAGE)}")
