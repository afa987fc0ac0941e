"""Running a scenario's steps, with pytest-bdd's hooks and arguments.

pytest-bdd would look for each step among all of the session's fixtures. Here it is found in the
vocabulary, as lint found it, which is far quicker and lets one step be made of others.
"""

import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import pytest
from _pytest.fixtures import call_fixture_func
from pytest_bdd import gherkin_parser
from pytest_bdd.compat import inject_fixture
from pytest_bdd.parser import Scenario, Step

from . import unique
from .calls import StepCall
from .compounds import Value, fill_line
from .inner_steps import DEEPEST, BadCall, InnerStep, chain_of, inner_steps
from .lint.problem import Advice
from .lint.step_checks import check_fit, check_step
from .reading import settle
from .results import STEPS, StepResult
from .vocabulary import Definition, Vocabulary

KEYWORDS = ("Given", "When", "Then", "And", "But", "*")


class ScenarioRun:
    def __init__(
        self, request: pytest.FixtureRequest, scenario: Scenario, vocabulary: Vocabulary
    ) -> None:
        self._request = request
        self._scenario = scenario
        self._vocabulary = vocabulary
        self._hook = request.config.hook
        self._word = request.node.stash[unique.WORD] = unique.fill_in(scenario)
        #: The steps that are under way, the innermost last.
        self._open: list[tuple[StepCall, StepResult]] = []

    def run(self) -> None:
        __tracebackhide__ = True
        scenario, stash = self._scenario, self._request.node.stash
        results = stash[STEPS] = [StepResult.of(step) for step in scenario.steps]
        stash[RUN] = self
        about = {"request": self._request, "feature": scenario.feature, "scenario": scenario}
        self._hook.pytest_bdd_before_scenario(**about)
        try:
            for step, result in zip(scenario.steps, results, strict=True):
                self._run_own(step, result, about)
        finally:
            del stash[RUN]
            self._hook.pytest_bdd_after_scenario(**about)

    def call(self, line: str, docstring: str | None, table: Any, place: tuple[Path, int]) -> None:
        """Run a sentence for the step in Python that is under way."""
        __tracebackhide__ = True
        caller, result = self._open[-1]
        outer = caller.step
        keyword, _, rest = line.partition(" ")
        keyword, name = (keyword, rest) if keyword in KEYWORDS else ("*", line)
        step = InnerStep(outer, keyword, name, place, None)
        step.type, step.only_packaged = keyword.lower(), bool(caller.definition.pack)
        step.docstring, step.datatable = docstring, table
        meanings = self._vocabulary.meanings(step, any_keyword=True)
        settle(step, meanings, outer.type, docstring, verbatim=self._vocabulary.follows_cucumber)
        if len(chain_of(step)) > DEEPEST:
            raise BadCall(f"steps call each other over {DEEPEST} deep; does one call itself?")
        for _, problem in check_step(step, self._vocabulary):
            if not isinstance(problem, Advice):
                raise BadCall(f"{place[0].name}:{place[1]}: {problem}")
        self._run_inner([step], result)

    def _run_own(self, step: Step, result: StepResult, about: dict[str, Any]) -> None:
        """One that is written in the scenario."""
        __tracebackhide__ = True
        function = next((each.function for each in self._vocabulary.meanings(step)), None)
        about = {**about, "step": step, "step_func": function, "step_func_args": {}}
        self._hook.pytest_bdd_before_step(**about)

        def announce(arguments: dict[str, object]) -> None:
            about["step_func_args"] = arguments
            self._hook.pytest_bdd_before_step_call(**about)

        try:
            self._perform(StepCall(step, self._definition_of(step)), result, announce)
        except (Exception, pytest.fail.Exception) as error:
            self._hook.pytest_bdd_step_error(exception=error, **about)
            raise
        self._hook.pytest_bdd_after_step(**about)

    def _run_inner(self, steps: list[InnerStep], outer: StepResult) -> None:
        __tracebackhide__ = True
        results = [StepResult.of(step) for step in steps]
        outer.steps += results
        for step, result in zip(steps, results, strict=True):
            try:
                self._perform(StepCall(step, self._definition_of(step)), result, lambda _: None)
            except (Exception, pytest.fail.Exception):
                result.status = "failed"
                raise

    def _perform(
        self, call: StepCall, result: StepResult, announce: Callable[[dict[str, object]], None]
    ) -> None:
        __tracebackhide__ = True
        step, definition = call.step, call.definition
        result.begin()
        self._open.append((call, result))
        try:
            if definition.compound:
                announce({})
                known = {unique.PLACEHOLDER: Value.of(self._word)}
                steps = inner_steps(step, definition.compound, self._vocabulary, known)
                self._run_inner(steps, result)
            elif self._hook.pytest_crewspec_put_off_call(request=self._request, call=call):
                announce({})
            else:
                arguments = call.filled_in(self._request.getfixturevalue)
                self._hook.pytest_crewspec_before_call(request=self._request, call=call)
                announce(arguments)
                # As a fixture is, so that a step may clear up after a `yield`.
                returned = call_fixture_func(definition.function, self._request, arguments)
                if definition.context.target_fixture is not None:
                    inject_fixture(self._request, definition.context.target_fixture, returned)
        finally:
            self._open.pop()
        result.end()

    def _definition_of(self, step: Step) -> Definition:
        found = self._vocabulary.meanings(step)
        # In a suite that follows Cucumber, lint has only warned of a step that cannot be run.
        if len(found) != 1 or self._vocabulary.follows_cucumber:
            for _, problem in check_fit(step, self._vocabulary):
                if not isinstance(problem, Advice):
                    raise BadCall(problem)
        return found[0]


#: On an item while its steps run.
RUN = pytest.StashKey[ScenarioRun]()


def step_runner(item: pytest.Item) -> Callable[..., None]:
    """The fixture `run_step`."""

    def run_step(
        line: str,
        /,
        docstring: str | None = None,
        datatable: Sequence[Sequence[object]] | None = None,
        **values: object,
    ) -> None:
        __tracebackhide__ = True
        if RUN not in item.stash:
            raise BadCall("run_step can be called only by a step of a .feature file")
        caller = sys._getframe(1)
        filled = fill_line(line, {name: Value.of(str(value)) for name, value in values.items()})
        place = (Path(caller.f_code.co_filename), caller.f_lineno)
        item.stash[RUN].call(filled, docstring, datatable and _table(datatable), place)

    return run_step


def _table(rows: Sequence[Sequence[object]]) -> gherkin_parser.DataTable:
    nowhere = gherkin_parser.Location(column=0, line=0)
    cells = [[gherkin_parser.Cell(nowhere, str(value)) for value in row] for row in rows]
    return gherkin_parser.DataTable(nowhere, [gherkin_parser.Row("", nowhere, c) for c in cells])
