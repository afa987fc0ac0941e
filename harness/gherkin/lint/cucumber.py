"""Lint for a suite that was written for Cucumber, which runs any file that it can parse."""

from collections.abc import Iterator

from ..cucumber import can_be_a_marker
from ..features import FeatureSource, runs_of
from ..vocabulary import Vocabulary
from .problem import LineProblem
from .step_checks import check_fit


def doubts_about(source: FeatureSource, vocabulary: Vocabulary) -> Iterator[LineProblem]:
    """Only what will fail or be left out. How a scenario is put together is its author's affair."""
    for line, tag in source.tags:
        if not can_be_a_marker(tag):
            yield line, f"the tag @{tag} is ignored, since pytest would give it a meaning"
    for scenario in source.scenarios:
        if scenario.templated and not any(scenario.examples):
            yield scenario.line_number, "this outline has no rows of examples, so it never runs"
        if len(scenario.steps) == len(scenario.all_background_steps):
            yield scenario.line_number, "this scenario has no steps, so it checks nothing"
        for steps in runs_of(scenario):
            for step in steps:
                yield from check_fit(step, vocabulary)
