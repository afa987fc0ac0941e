"""Checks on a step in the light of the other steps of its scenario."""

import re
from collections.abc import Iterator
from itertools import pairwise

from ..calls import NAME, StepCall, written_in
from ..spelling import slip_for
from ..vocabulary import Vocabulary
from .problem import Advice, LineProblem


def misspelt_names(calls: list[StepCall], vocabulary: Vocabulary) -> Iterator[LineProblem]:
    """An unknown `${NAME}` is left for a shell, so only a near miss of a known one is reported."""
    built_in = [name for pack in vocabulary.packs.values() for name in pack.names]
    actions = [call for call in calls if not call.is_check]
    given = [str(call.arguments["name"]) for call in actions if "name" in call.arguments]
    for call in calls:
        fills_in = call.definition.parameters.keys() & {"world", "conversation"}
        for name, _ in NAME.findall(call.text) if fills_in else []:
            meant = slip_for(name, [*built_in, *given])
            if not meant or _is_a_variable(name, actions):
                continue
            problem = f"${{{name}}} stands for nothing; did you mean ${{{meant}}}?"
            in_a_path = f"${{{name}" in str(call.arguments.get("path", ""))
            certain = in_a_path or (call.is_check and not written_in(actions, name))
            yield call.step.line_number, problem if certain else Advice(problem)


def _is_a_variable(name: str, actions: list[StepCall]) -> bool:
    """The scenario has the word apart from `${...}`, as when it sets such a variable."""
    return any(name in re.findall(r"[\w-]+", NAME.sub("", call.text)) for call in actions)


def redundant_checks(calls: list[StepCall]) -> Iterator[LineProblem]:
    for before, call in pairwise(calls):
        if call.step.name == "it succeeds" and before.definition.must_succeed(before.arguments):
            problem = "this check cannot fail, since the step before it already has to succeed"
            yield call.step.line_number, Advice(problem)
