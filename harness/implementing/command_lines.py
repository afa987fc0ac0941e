"""Which command lines the catalog gives a crew, found by rehearsing its steps and scripts."""

import shlex
from collections.abc import Iterable, Iterator
from unittest.mock import MagicMock

from pytest_bdd.parser import Step

from .. import operations
from ..crew.agent_script import compile_script
from ..gherkin.vocabulary import Definition, packaged_scenarios, vocabulary_for

COMMAND_STEPS = "Running crew"


def defined(steps: Iterable[Step]) -> Iterator[tuple[Step, Definition]]:
    vocabulary = vocabulary_for(packaged_scenarios())
    for step in steps:
        yield step, vocabulary.matching(step.name)[0]


def of_steps(steps: Iterable[Step]) -> list[tuple[str, str]]:
    """A step and its command line, for each form of each command."""
    return _one_of_each_form(
        (step.name, ["crew", *arguments])
        for step, definition in defined(steps)
        if definition.theme == COMMAND_STEPS and (arguments := _rehearsed(step, definition))
    )


def of_actions(steps: Iterable[Step]) -> list[tuple[str, str]]:
    """Likewise, for the actions in the agent's scripts."""
    return _one_of_each_form(
        (action["name"], action["argv"])
        for step, definition in defined(steps)
        if definition.doc == "script" and step.docstring
        for action in compile_script(step.docstring)
        if action.get("argv", [""])[0] == "crew"
    )


def _rehearsed(step: Step, definition: Definition) -> list[str]:
    """What the step hands to crew, in a world where nothing happens."""
    world = MagicMock(operations=operations, expand=str)
    arguments = definition.context.parser.parse_arguments(step.name) or {}
    definition.context.step_func(world, **arguments)
    calls = world.crew.method_calls
    return list(calls[0].args[0]) if calls else []


def _one_of_each_form(lines: Iterable[tuple[str, list[str]]]) -> list[tuple[str, str]]:
    """Lines that differ only in their values have one form, and the shortest stands for it."""
    forms: dict[tuple[object, ...], tuple[str, str]] = {}
    for said, argv in sorted(lines, key=lambda line: (len(line[0]), len(shlex.join(line[1])))):
        words = argv[1:3] if argv[1] == "source" else argv[1:2]
        form = (*words, len(argv), *(word for word in argv if word.startswith("--")))
        forms.setdefault(form, (said, shlex.join(argv)))
    return sorted(forms.values(), key=lambda line: line[1])
