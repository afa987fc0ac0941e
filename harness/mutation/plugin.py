"""Runs each scenario plain, and once for each saboteur that names it. `crewspec mutate` loads it.

All runs are tests of one pytest session, so xdist spreads them, and junit.xml lists them.
"""

from collections.abc import Generator
from pathlib import Path

import msgspec
import pytest
from pytest_bdd.parser import Step

from ..crew.world import CrewWorld
from ..gherkin.collection import SCENARIO, FeatureFile
from ..gherkin.features import id_of
from ..gherkin.spelling import nearest
from ..gherkin.vocabulary import packaged_scenarios
from ..report.timeline import clipped
from ..report.writer import MUTATION
from ..world.files import Json
from ..world.plugin import WORLD, positive_seconds
from . import wrapping
from .saboteurs import PACKAGED, BadSaboteurs, Saboteur, load
from .verdicts import ScenarioRun, conclude

SABOTEURS = pytest.StashKey[dict[str, Saboteur]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    """`crewspec mutate --help` describes these."""
    group = parser.getgroup("crewspec")
    group.addoption("--saboteurs", action="append", type=Path)
    group.addoption("--only", action="append", default=[])
    group.addoption("--every-pair", action="store_true")
    group.addoption("--patience", type=positive_seconds, default=2.0)


@pytest.hookimpl(trylast=True)
def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("help"):
        return
    if config.args == [str(packaged_scenarios())]:  # `crewspec run`'s default
        config.args = [str(packaged_scenarios() / "catalog")]
    try:
        saboteurs = load(config.getoption("saboteurs") or [PACKAGED])
    except BadSaboteurs as error:
        raise pytest.UsageError(str(error)) from None
    config.stash[SABOTEURS] = _chosen(saboteurs, config.getoption("only"))
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(MutationSummary(config))


def _chosen(saboteurs: dict[str, Saboteur], words: list[str]) -> dict[str, Saboteur]:
    names = {name: {name, *map(str.lower, each.caught_by)} for name, each in saboteurs.items()}
    known: set[str] = set().union(*names.values())
    for word in words:
        if word.lower() not in known:
            hint = f"did you mean {near}?" if (near := nearest(word, known)) else "see --list"
            raise pytest.UsageError(f"no saboteur is named {word} or is caught by it; {hint}")
    wanted = set(map(str.lower, words)) or known
    return {name: each for name, each in saboteurs.items() if names[name] & wanted}


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if not metafunc.definition.getparent(FeatureFile):
        return
    id, every = metafunc.definition.name, metafunc.config.getoption("every_pair")
    saboteurs = metafunc.config.stash[SABOTEURS]
    if names := [name for name, s in saboteurs.items() if every or id in s.caught_by + s.spares]:
        metafunc.fixturenames.append("saboteur")
        metafunc.parametrize("saboteur", [pytest.param(None, id=pytest.HIDDEN_PARAM), *names])


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """Only a scenario with an ID can be named by a saboteur."""
    whole = not config.getoption("only")
    items[:] = [item for item in items if _id(item) and (whole or "saboteur" in _parameters(item))]


def _id(item: pytest.Item) -> str | None:
    return id_of(item.stash[SCENARIO]) if SCENARIO in item.stash else None


def _parameters(item: pytest.Item) -> Json:
    return getattr(getattr(item, "callspec", None), "params", {})


def pytest_bdd_before_scenario(request: pytest.FixtureRequest) -> None:
    if name := _parameters(request.node).get("saboteur"):
        wrapping.wrap(request.getfixturevalue("world"), request.config.stash[SABOTEURS][name])


def pytest_bdd_before_step(request: pytest.FixtureRequest, step: Step) -> None:
    """A check that is meant to fail need not wait out the whole deadline to do so."""
    if name := _parameters(request.node).get("saboteur"):
        control = _id(request.node) in request.config.stash[SABOTEURS][name].spares
        option = "patience" if step.type == "then" and not control else "wait"
        world: CrewWorld = request.getfixturevalue("world")
        world.expect.seconds = request.config.getoption(option)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(
    item: pytest.Item, call: pytest.CallInfo[None]
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if not hasattr(report, "crewspec"):
        return report
    run = _run_of(item, call, report)
    vars(report)["mutation_run"] = msgspec.to_builtins(run)
    if run.saboteur:
        # It is a trial, not a result of the scenario: it passes if it went as declared.
        del vars(report)["crewspec"]
        saboteur = item.config.stash[SABOTEURS][run.saboteur]
        if run.outcome == "failed" and run.id not in saboteur.spares:
            report.outcome, report.longrepr = "passed", None
        elif run.outcome == "passed" and run.id in saboteur.caught_by:
            report.outcome = "failed"
            report.longrepr = f"{run.id} passed, though this no longer holds: {saboteur.breaks}"
    return report


def _run_of(
    item: pytest.Item, call: pytest.CallInfo[None], report: pytest.TestReport
) -> ScenarioRun:
    scenario: Json = vars(report)["crewspec"]
    begun = [step for step in scenario["steps"] if step["started"]]
    seconds = [step["seconds"] for step in begun]
    run = ScenarioRun(scenario["id"], _parameters(item).get("saboteur"), report.outcome, seconds)
    if report.failed and call.excinfo:
        if begun and call.excinfo.errisinstance(AssertionError):
            run.step = f"{begun[-1]['keyword']} {begun[-1]['text']}"
            run.message = clipped(str(call.excinfo.value))
        else:
            run.outcome, run.message = "error", clipped(call.excinfo.exconly())
    if WORLD in item.stash and (crash := wrapping.crash_in(item.stash[WORLD])):
        run.outcome, run.message = "error", clipped(f"the saboteur crashed: {crash}")
    return run


class MutationSummary:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._runs: list[ScenarioRun] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if run := getattr(report, "mutation_run", None):
            self._runs.append(msgspec.convert(run, ScenarioRun))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        config = self._config
        if self._runs:
            mutation = config.stash[MUTATION] = conclude(
                self._runs,
                config.stash[SABOTEURS],
                config.getoption("patience"),
                whole=not config.getoption("only"),
            )
            if mutation.gaps and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        mutation = self._config.stash.get(MUTATION, None)
        if not mutation:
            return
        terminalreporter.write_sep("=", "saboteurs")
        width = max(len(saboteur.name) for saboteur in mutation.saboteurs)
        for saboteur in mutation.saboteurs:
            facts = [
                f"{words} {', '.join(ids)}"
                for words, ids in (
                    ("caught by", saboteur.ids("caught")),
                    ("SURVIVED", saboteur.ids("survived")),
                    ("BROKE", saboteur.ids("broke")),
                    ("not judged:", saboteur.ids("inconclusive") + saboteur.ids("skipped")),
                )
                if ids
            ]
            facts.append(f"spares {len(saboteur.ids('spared'))}")
            terminalreporter.write_line(f"{saboteur.name:<{width}}  {'; '.join(facts)}")
        for gap in mutation.gaps:
            terminalreporter.write_line(gap, red=True)
        catchers = {id for saboteur in mutation.caught for id in saboteur.ids("caught")}
        terminalreporter.write_line(
            f"{len(mutation.caught)} of {len(mutation.saboteurs)} saboteurs caught, "
            f"by {len(catchers)} of {len(mutation.ids)} scenarios",
            red=bool(mutation.gaps),
            green=not mutation.gaps and mutation.caught == mutation.saboteurs,
        )
