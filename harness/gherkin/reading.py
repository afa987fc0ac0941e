"""Reading a feature file in the light of the steps that it can use."""

from pathlib import Path

from pytest_bdd.parser import ScenarioTemplate

from ..pasted import respaced_yaml
from .cucumber import CucumberSource
from .features import FeatureSource, runs_of
from .vocabulary import Vocabulary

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
        found = vocabulary.matching(filled_in.name)
        definition = found[0] if len(found) == 1 else None
        if step.keyword.strip() == "*":
            step.type = TYPES.get(definition.kind, current) if definition else current
        elif step.keyword.strip() in ("And", "But"):
            step.type = current
        current = step.type
        if step.docstring is not None and definition and definition.doc == "exact":
            step.docstring = source.doc_strings[step.line_number]
        elif step.docstring and definition and definition.doc not in (None, "text"):
            step.docstring = respaced_yaml(step.docstring)
