"""Which command lines the catalog gives a crew, found by rehearsing its steps and scripts."""

import shlex
from collections.abc import Iterable
from unittest.mock import MagicMock

from .. import operations
from ..crew.agent_script import compile_script
from ..gherkin.calls import StepCall

COMMAND_STEPS = "Running crew"


def of_steps(calls: Iterable[StepCall]) -> list[tuple[str, str]]:
    """A step and its command line, for each form of each command."""
    return _one_of_each_form(
        (call.step.name, ["crew", *arguments])
        for call in calls
        if call.definition.theme == COMMAND_STEPS and (arguments := _rehearsed(call))
    )


def of_actions(calls: Iterable[StepCall]) -> list[tuple[str, str]]:
    """Likewise, for the actions in the agent's scripts."""
    return _one_of_each_form(
        (action["name"], action["argv"])
        for call in calls
        if call.definition.doc == "script" and call.step.docstring
        for action in compile_script(call.step.docstring)
        if action.get("argv", [""])[0] == "crew"
    )


def _rehearsed(call: StepCall) -> list[str]:
    """What the step hands to crew, in a world where nothing happens."""
    world, context = MagicMock(operations=operations, expand=str), call.definition.context
    context.step_func(world, **context.parser.parse_arguments(call.step.name) or {})
    runs = world.crew.method_calls
    return list(runs[0].args[0]) if runs else []


def _one_of_each_form(lines: Iterable[tuple[str, list[str]]]) -> list[tuple[str, str]]:
    """Lines that differ only in their values have one form, and the shortest stands for it."""
    forms: dict[tuple[object, ...], tuple[str, str]] = {}
    for said, argv in sorted(lines, key=lambda line: (len(line[0]), len(shlex.join(line[1])))):
        words = argv[1:3] if argv[1] == "source" else argv[1:2]
        form = (*words, len(argv), *(word for word in argv if word.startswith("--")))
        forms.setdefault(form, (said, shlex.join(argv)))
    return sorted(forms.values(), key=lambda line: line[1])
