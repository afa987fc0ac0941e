"""Checks on a `@steps` feature. What depends on a sentence's values is checked where it is used."""

import re
from collections.abc import Iterator

from pytest_bdd.parser import ScenarioTemplate, Step

from ...quoting import QUOTED
from .. import unique
from ..compounds import DOC_STRING, PLACEHOLDER, Compound, Value, fill_line
from ..features import FeatureSource
from ..vocabulary import Vocabulary
from .problem import Advice, LineProblem
from .step_checks import check_step, misspelt_placeholders


def check_compound(
    source: FeatureSource, scenario: ScenarioTemplate, vocabulary: Vocabulary
) -> Iterator[LineProblem]:
    compound, line = Compound(source, scenario, None), scenario.line_number
    names = [*compound.parameters, *(compound.columns or [])]
    if not (compound.name and compound.steps):
        yield line, "a step needs a sentence after `Scenario:`, and the steps that it stands for"
    if (compound.columns or compound.doc) and not compound.name.endswith(":"):
        yield line, "this step takes a table or a doc string, so end its sentence with a colon"
    for name in dict.fromkeys(names):
        if names.count(name) > 1:
            yield line, f"<{name}> is there twice; give each a name of its own"
        elif name not in compound.used:
            yield line, Advice(f"no step uses <{name}>, so its value makes no difference")
    for step in compound.steps:
        yield from misspelt_placeholders(step, [*names, DOC_STRING, unique.PLACEHOLDER])
        yield from _check_inner_step(step, compound, names, vocabulary)


def _check_inner_step(
    step: Step, compound: Compound, names: list[str], vocabulary: Vocabulary
) -> Iterator[LineProblem]:
    has_values = {*names, DOC_STRING}.intersection(PLACEHOLDER.findall(step.name))
    if not (has_values or step.name.endswith(":")):
        yield from check_step(step, vocabulary)
        return
    # A bare value decides which step this is, so only an example of it can tell.
    sample = {name: Value.of(cell) for row in compound.samples[:1] for name, cell in row.items()}
    line = fill_line(step.name, sample)
    if set(names).intersection(PLACEHOLDER.findall(re.sub(QUOTED, "", line))):
        return
    bare = Step(line, step.type, step.indent, step.line_number, step.keyword)
    for number, problem in check_step(bare, vocabulary):
        if len(vocabulary.meanings(bare)) != 1 or "made of itself" in problem:
            yield number, problem
