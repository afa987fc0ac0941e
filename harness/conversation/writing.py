"""Putting one step into a script, the same way for lint and for a run."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pytest_bdd.parser import Step

from ..gherkin.calls import StepCall
from ..gherkin.inner_steps import InnerStep, spelt_out
from ..gherkin.lint.problem import Advice
from ..gherkin.lint.step_checks import check_step
from ..gherkin.reading import settle
from ..gherkin.vocabulary import Vocabulary
from . import world_steps
from .errors import Mistake
from .script import AgentFinder, Script

FIXTURE = "conversation"
RUN_STEP = "run_step"

#: Gives a fixture by its name. Lint has none to give.
Fixtures = Callable[[str], object]


class NotYet(Exception):
    """The step cannot be followed until it runs, since it needs fixtures."""


def new_script(find: AgentFinder, vocabulary: Vocabulary, fixtures: Fixtures | None) -> Script:
    return Script(find, partial(_write_check, vocabulary, fixtures))


def is_world_step(call: StepCall) -> bool:
    return world_steps.FIXTURE in call.definition.parameters


def refuse_other_step(script: Script, call: StepCall) -> None:
    """One that would run once, where its author must have meant it for each run."""
    definition = call.definition
    if not definition.parameters.keys().isdisjoint([FIXTURE, RUN_STEP, world_steps.FIXTURE]):
        return
    if definition.pack:
        raise Mistake("this step is not for conversations, since it cannot be taken for each run")
    if script.begun:
        raise Mistake(
            "this step is not for conversations, and would run once, before any turn; move it "
            "above the conversation's first step, give it the `world`, or define it with "
            "crewspec.steps.check"
        )


def write(script: Script, call: StepCall, fixtures: Fixtures | None) -> None:
    refuse_other_step(script, call)
    script.at(call.step)
    wanted = call.definition.parameters
    if is_world_step(call):
        if FIXTURE in wanted or RUN_STEP in wanted or call.definition.context.target_fixture:
            raise Mistake(
                "each run has a world of its own, so in a conversation a step that takes `world` "
                "cannot also take `conversation` or `run_step`, or give a fixture; split it in two"
            )
        arguments = call.filled_in(fixtures or (lambda _: None), without=world_steps.FIXTURE)
        script.in_world(world_steps.WorldStep(call, arguments))
    elif FIXTURE in wanted:
        arguments = call.filled_in(fixtures or _not_yet, without=FIXTURE)
        call.definition.function(**arguments, **{FIXTURE: script})


def _not_yet(_name: str) -> object:
    raise NotYet


def _write_check(
    vocabulary: Vocabulary,
    fixtures: Fixtures | None,
    script: Script,
    outer: Step,
    sentence: str,
    docstring: str | None,
) -> None:
    """A check that is written inside another step, as a condition is."""
    step = InnerStep(outer, "Then", sentence, (Path(), outer.line_number), None)
    step.type, step.docstring = "then", docstring
    settle(step, vocabulary.meanings(step), "then", docstring, verbatim=False)
    for _, problem in check_step(step, vocabulary):
        if not isinstance(problem, Advice):
            raise Mistake(f'"{sentence}" must be a check: {problem}')
    for inner in spelt_out([step], vocabulary):
        call = StepCall(inner, vocabulary.meanings(inner)[0])
        if RUN_STEP in call.definition.parameters:
            raise Mistake(f'"{sentence}" must be a single check, and not call other steps')
        write(script, call, fixtures)
