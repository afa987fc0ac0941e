"""Lint for a script that no agent would follow, and a signal that none waits for."""

from collections.abc import Iterator

from pytest_bdd.parser import ScenarioTemplate

from ..gherkin.calls import StepCall, calls_of, written_in
from ..gherkin.features import runs_of
from ..gherkin.inner_steps import spelt_out
from ..gherkin.lint.problem import LineProblem
from ..gherkin.vocabulary import Vocabulary
from .contract import DEFAULT_SOURCE, slug, task_id


def is_script(call: StepCall) -> bool:
    """It says what an agent will do once it starts, so it may come before the task exists."""
    return call.definition.pack == "crew" and "launch" in call.definition.parameters


def lint(scenario: ScenarioTemplate, vocabulary: Vocabulary) -> Iterator[LineProblem]:
    for steps in runs_of(scenario):
        calls = calls_of(steps, vocabulary)
        # A step of the author's own may do anything, so then only the run can tell.
        is_whole = len(calls) == len(list(spelt_out(steps, vocabulary)))
        if is_whole and all(call.definition.pack for call in calls):
            yield from _scripts_for_no_task(calls)
            yield from _signals_for_no_agent(calls)


def _scripts_for_no_task(calls: list[StepCall]) -> Iterator[LineProblem]:
    givens = [call for call in calls if call.definition.kind == "Given" and not is_script(call)]
    numbered = [
        slug(f"TASK-{number + 1}")
        for call in givens
        if call.step.name.startswith("a backlog of")
        for number in range(call.arguments["count"])
    ]
    for call in filter(is_script, calls):
        if task := call.arguments.get("task"):
            source, _, own_id = task_id(task).partition(":")
            given = slug(task) in numbered or written_in(givens, own_id, any_case=True)
            if source == DEFAULT_SOURCE and not given:
                problem = f'no step gives the task "{task}", so no agent would follow this script'
                yield call.step.line_number, problem


def _signals_for_no_agent(calls: list[StepCall]) -> Iterator[LineProblem]:
    scripts = [call for call in calls if call.definition.doc == "script"]
    for call in calls:
        signal = call.arguments.get("signal_name")
        if signal and not written_in(scripts, signal):
            yield call.step.line_number, f"no script of this scenario has `wait: {signal}`"
