"""Reading a feature file in the light of the steps that it can use."""

import textwrap
from pathlib import Path

from pytest_bdd.parser import ScenarioTemplate, Step

from ..pasted import respaced_yaml
from .cucumber import CucumberSource
from .features import FeatureSource, runs_of
from .vocabulary import Definition, Vocabulary

TYPES = {"Given": "given", "When": "when", "Then": "then"}


def read_feature(path: Path, vocabulary: Vocabulary) -> FeatureSource:
    """Raises `Unreadable` for a file that is not Gherkin."""
    source = CucumberSource(path) if vocabulary.follows_cucumber else FeatureSource(path)
    for scenario in source.scenarios:
        _settle_steps(scenario, vocabulary, source)
    return source


def _settle_steps(
    scenario: ScenarioTemplate, vocabulary: Vocabulary, source: FeatureSource
) -> None:
    """What Gherkin leaves open: whether a `*` acts or checks, and what a doc string holds."""
    first_run = next(iter(runs_of(scenario)), scenario.steps)
    current = "given"
    for step, filled_in in zip(scenario.steps, first_run, strict=True):
        written = source.doc_strings.get(step.line_number)
        meanings = vocabulary.matching(filled_in.name)
        settle(step, meanings, current, written, verbatim=vocabulary.follows_cucumber)
        current = step.type


def settle(
    step: Step, meanings: list[Definition], current: str, docstring: str | None, *, verbatim: bool
) -> None:
    """`current` is the type of the step before it, and `docstring` its own as it is written."""
    definition = meanings[0] if len(meanings) == 1 else None
    if step.keyword.strip() == "*":
        step.type = TYPES.get(definition.kind, current) if definition else current
    elif step.keyword.strip() in ("And", "But"):
        step.type = current
    if docstring is None or definition is None:
        return
    keeps_indent = verbatim or definition.doc == "exact"
    step.docstring = docstring if keeps_indent else textwrap.dedent(docstring)
    if definition.doc not in (None, "text", "exact"):
        step.docstring = respaced_yaml(step.docstring)
