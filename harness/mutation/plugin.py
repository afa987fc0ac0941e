"""Runs each scenario plain, and once for each saboteur that is for it.

`crewspec mutate` loads it. All runs are tests of one pytest session, so xdist spreads them, and
junit.xml lists them.
"""

import re
from collections.abc import Generator
from pathlib import Path

import msgspec
import pytest
from pytest_bdd.parser import Step, render_string

from ..gherkin.calls import StepCall
from ..gherkin.collection import SCENARIO, FeatureFile
from ..gherkin.features import id_of
from ..gherkin.inner_steps import outermost
from ..gherkin.places import ROW, short
from ..gherkin.spelling import nearest
from ..gherkin.vocabulary import packaged_scenarios
from ..report.timeline import clipped
from ..world.files import Json
from ..world.plugin import WORLD, positive_seconds
from ..world.under_test import programs_of
from . import wrapping
from .saboteurs import BadSaboteurs, Saboteur, load, packaged
from .summary import MutationSummary
from .verdicts import ScenarioRun

SABOTEURS = pytest.StashKey[dict[str, Saboteur]]()
WRAPPING = pytest.StashKey[wrapping.Wrapping]()
#: A step that starts a program for later steps to work with, be it after Given.
LEFT_RUNNING = re.compile(r'["`].* (in (the )?background|on a terminal|interactively)\b')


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
    if config.getoption("update"):
        raise pytest.UsageError("--update would write the sabotaged output into your features")
    if config.args == [str(packaged_scenarios())]:  # `crewspec run`'s default
        config.args = [str(packaged_scenarios() / "catalog")]
    with_crew = config.pluginmanager.has_plugin("crewspec.crew.plugin")
    try:
        saboteurs = load(config.getoption("saboteurs") or packaged(with_crew=with_crew))
    except BadSaboteurs as error:
        raise pytest.UsageError(str(error)) from None
    config.stash[SABOTEURS] = _chosen(saboteurs, config.getoption("only"))
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(MutationSummary(config, config.stash[SABOTEURS]))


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
    if names := _saboteurs_for(metafunc.definition):
        metafunc.fixturenames.append("saboteur")
        metafunc.parametrize("saboteur", [pytest.param(None, id=pytest.HIDDEN_PARAM), *names])


def _saboteurs_for(item: pytest.Item) -> list[str]:
    """Of the packaged ones, the catalog gets those that were made for it, and no other does."""
    saboteurs, every = item.config.stash[SABOTEURS], item.config.getoption("every_pair")
    general = [name for name, each in saboteurs.items() if each.is_general]
    aimed = [
        name
        for name, each in saboteurs.items()
        if not each.is_general and (every or item.name in each.caught_by + each.spares)
    ]
    if item.config.getoption("saboteurs"):
        return [*general, *aimed]
    return aimed if item.get_closest_marker("catalog") else general


def pytest_collection_modifyitems(config: pytest.Config, items: list[pytest.Item]) -> None:
    """A scenario with an ID stays though no saboteur names it, since that is a gap."""
    whole = not config.getoption("only")
    items[:] = [
        item
        for item in items
        if SCENARIO in item.stash
        and ("saboteur" in _parameters(item) or (whole and id_of(item.stash[SCENARIO])))
    ]


def _id(item: pytest.Item) -> str:
    """Its ID, or else the place by which `crewspec run` selects it alone."""
    scenario = item.stash[SCENARIO]
    line = item.stash[ROW].line if ROW in item.stash else scenario.line_number
    return id_of(scenario) or f"{short(item.path)}:{line}"


def _parameters(item: pytest.Item) -> Json:
    return getattr(getattr(item, "callspec", None), "params", {})


def _saboteur_of(item: pytest.Item) -> Saboteur | None:
    name = _parameters(item).get("saboteur")
    return item.config.stash[SABOTEURS][name] if name else None


def pytest_bdd_before_scenario(request: pytest.FixtureRequest) -> None:
    if saboteur := _saboteur_of(request.node):
        world, named = request.getfixturevalue("world"), programs_of(request.node)
        request.node.stash[WRAPPING] = wrapping.Wrapping(world, saboteur, named)


def pytest_bdd_before_step(request: pytest.FixtureRequest, step: Step) -> None:
    if not (saboteur := _saboteur_of(request.node)):
        return
    # A check that is meant to fail need not wait out the whole deadline to do so.
    is_control = _id(request.node) in saboteur.spares
    is_doomed = saboteur.is_general or (step.type == "then" and not is_control)
    seconds = request.config.getoption("patience" if is_doomed else "wait")
    request.node.stash[WORLD].expect.seconds = seconds


def pytest_crewspec_before_call(request: pytest.FixtureRequest, call: StepCall) -> None:
    """A scenario that fails while it sets its scene has noticed nothing about what it tests."""
    if wrapped := request.node.stash.get(WRAPPING, None):
        has_when = any(step.type == "when" for step in request.node.stash[SCENARIO].steps)
        is_tested = outermost(call.step).type == ("when" if has_when else "given")
        wrapped.set(acting=is_tested or bool(LEFT_RUNNING.search(call.step.name)))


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
    run = ScenarioRun(_id(item), _parameters(item).get("saboteur"), report.outcome, seconds)
    run.name = render_string(scenario["name"], item.stash[ROW].values if ROW in item.stash else {})
    run.had_effect = WORLD in item.stash and wrapping.had_effect(item.stash[WORLD])
    if report.failed and call.excinfo:
        if begun and call.excinfo.errisinstance(AssertionError):
            run.step = f"{begun[-1]['keyword']} {begun[-1]['text']}"
            run.message = clipped(str(call.excinfo.value))
            run.waited = "\nwaited:" in str(call.excinfo.value)
        else:
            run.outcome, run.message = "error", clipped(call.excinfo.exconly())
    if WORLD in item.stash and (crash := wrapping.crash_in(item.stash[WORLD])):
        run.outcome, run.message = "error", clipped(f"the saboteur crashed: {crash}")
    return run
