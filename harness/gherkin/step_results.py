"""How each step of a scenario went, attached to pytest's report so that it survives xdist."""

from collections.abc import Generator

import pytest
from pytest_bdd.parser import Scenario, Step

from .collection import SCENARIO
from .features import id_of, tags_of
from .places import ROW
from .results import STEPS as STEPS
from .results import StepResult as StepResult


def pytest_bdd_step_error(
    request: pytest.FixtureRequest, scenario: Scenario, step: Step, exception: BaseException
) -> None:
    if STEPS in request.node.stash:
        request.node.stash[STEPS][scenario.steps.index(step)].end(exception)


def described(item: pytest.Item) -> dict[str, object]:
    scenario = item.stash[SCENARIO]
    row = item.stash[ROW].values if ROW in item.stash else {}
    steps = item.stash.get(STEPS, None) or list(map(StepResult.of, scenario.render(row).steps))
    return {
        "id": id_of(scenario),
        "name": scenario.name,
        "feature": scenario.feature.name,
        "path": str(item.path),
        "line": scenario.line_number,
        "tags": sorted(tags_of(scenario)),
        "steps": [step.as_data() for step in steps],
    }


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    """Sets `report.crewspec` on the phase that settles a scenario: its call, or a bad setup."""
    report = yield
    settles = report.when == "call" or (report.when == "setup" and not report.passed)
    if settles and SCENARIO in item.stash:
        vars(report)["crewspec"] = described(item)
    return report
