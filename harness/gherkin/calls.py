"""A step of a scenario, with the definition that it means and the arguments that it gives."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from pytest_bdd.parser import Step
from pytest_bdd.scenario import parse_step_arguments

from .compounds import text_of as text_of
from .inner_steps import spelt_out
from .spelling import word_edges
from .vocabulary import Definition, Vocabulary

#: `${NAME}` or `${NAME:argument}`.
NAME = re.compile(r"\$\{([\w-]+)(?::([^}]+))?\}")


@dataclass(frozen=True, eq=False)
class StepCall:
    step: Step
    definition: Definition

    @property
    def arguments(self) -> dict[str, Any]:
        """Those that the step's text gives; one in an optional part that is left out is absent."""
        return _arguments(self.definition, self.step.name)

    @property
    def is_check(self) -> bool:
        kind = self.definition.kind
        return kind == "Then" or (kind == "*" and self.step.type == "then")

    @property
    def text(self) -> str:
        return text_of(self.step)

    def filled_in(self, fixture: Callable[[str], object], without: str = "") -> dict[str, object]:
        """What its function is called with: all that the step gives, and then fixtures."""
        given = parse_step_arguments(self.step, self.definition.context)
        if self.step.datatable is not None:
            given["datatable"] = self.step.datatable.raw()
        if self.step.docstring is not None:
            given["docstring"] = self.step.docstring
        arguments = {}
        for name, parameter in self.definition.parameters.items():
            is_required = parameter.default is parameter.empty and name != without
            if name in given:
                arguments[name] = given[name]
            elif is_required and parameter.kind == parameter.POSITIONAL_OR_KEYWORD:
                arguments[name] = fixture(name)
        return arguments


@lru_cache(maxsize=1024)  # lint asks several times, and many scenarios share a step
def _arguments(definition: Definition, line: str) -> dict[str, Any]:
    parsed = definition.context.parser.parse_arguments(line) or {}
    return {name: value for name, value in parsed.items() if value is not None}


def calls_of(steps: Iterable[Step], vocabulary: Vocabulary) -> list[StepCall]:
    """Spelt out, and without those that are undefined or ambiguous, which lint reports."""
    matches = [(step, vocabulary.meanings(step)) for step in spelt_out(steps, vocabulary)]
    return [StepCall(step, found[0]) for step, found in matches if len(found) == 1]


def written_in(calls: Iterable[StepCall], word: str, *, any_case: bool = False) -> bool:
    """Whether any of these steps has the word, as a whole word."""
    before, after = word_edges(word)
    whole = re.compile(before + re.escape(word) + after, re.IGNORECASE if any_case else 0)
    return any(whole.search(call.text.replace("\\n", "\n")) for call in calls)
