"""How each step of a scenario went, attached to pytest's report so that it survives xdist."""

import time
from collections.abc import Generator
from dataclasses import dataclass
from typing import Literal

import pytest
from pytest_bdd.parser import Scenario, Step

from .collection import SCENARIO
from .features import id_of, tags_of
from .places import ROW


@dataclass
class StepResult:
    keyword: str
    text: str
    line: int
    docstring: str | None
    table: list[list[str]] | None
    status: Literal["passed", "failed", "skipped"] = "skipped"
    started: float | None = None
    seconds: float = 0.0
    error: str | None = None

    @classmethod
    def of(cls, step: Step) -> "StepResult":
        table = [list(map(str, row)) for row in step.datatable.raw()] if step.datatable else None
        return cls(step.keyword.strip(), step.name, step.line_number, step.docstring, table)

    def end(self, error: BaseException | None = None) -> None:
        self.status = "failed" if error else "passed"
        self.error = (str(error) or type(error).__name__) if error else None
        self.seconds = time.time() - self.started if self.started else 0.0


#: The steps of the item's latest run, Background included.
STEPS = pytest.StashKey[list[StepResult]]()


def _result(request: pytest.FixtureRequest, scenario: Scenario, step: Step) -> StepResult:
    results: list[StepResult] = request.node.stash[STEPS]
    return results[scenario.steps.index(step)]


def pytest_bdd_before_scenario(request: pytest.FixtureRequest, scenario: Scenario) -> None:
    request.node.stash[STEPS] = [StepResult.of(step) for step in scenario.steps]


def pytest_bdd_before_step(request: pytest.FixtureRequest, scenario: Scenario, step: Step) -> None:
    _result(request, scenario, step).started = time.time()


def pytest_bdd_after_step(request: pytest.FixtureRequest, scenario: Scenario, step: Step) -> None:
    _result(request, scenario, step).end()


def pytest_bdd_step_error(
    request: pytest.FixtureRequest, scenario: Scenario, step: Step, exception: BaseException
) -> None:
    _result(request, scenario, step).end(exception)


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
        "steps": [dict(vars(step)) for step in steps],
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
