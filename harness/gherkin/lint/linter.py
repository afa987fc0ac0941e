"""Checks on a whole feature file. `crewspec lint` and collection both go through `Linter`."""

import re
from collections.abc import Iterator
from pathlib import Path
from pkgutil import resolve_name

from pytest_bdd.parser import ScenarioTemplate

from .. import unique
from ..calls import calls_of
from ..compounds import TAG, defines_steps
from ..features import ID_TAG, FeatureSource, runs_of
from ..spelling import nearest
from ..vocabulary import Vocabulary
from .compound_checks import check_compound
from .cucumber import doubts_about
from .problem import Advice, LineProblem, Problem, nearest_step, shown
from .sequence_checks import misspelt_names, redundant_checks
from .step_checks import check_step, misspelt_placeholders
from .tags import check_tags

STEP_KEYWORDS = ("Given", "When", "Then", "And", "But")
HEADINGS = ("Scenario", "Scenario Outline", "Background", "Examples", "Rule")


class Linter:
    """It remembers the IDs that it has seen, so that one repeated in another file is found."""

    def __init__(self) -> None:
        self.ids: dict[str, tuple[Path, int]] = {}

    def check(self, source: FeatureSource, vocabulary: Vocabulary) -> list[Problem]:
        findings = set(_swallowed_keywords(source, vocabulary))
        for line in source.open_rows():
            findings.add((line, 'this row does not end with "|", so its last cell would be lost'))
        is_tagged = TAG in source.feature.tags
        are_steps = is_tagged and defines_steps(source.path)
        if vocabulary.follows_cucumber and not are_steps:
            findings.update(doubts_about(source, vocabulary))
            return [Problem(source.path, line, Advice(text)) for line, text in sorted(findings)]
        findings.update(self._repeats(source), check_tags(source, vocabulary))
        if not source.scenarios:
            findings.add((source.feature.line_number, "this feature has no scenario"))
        if is_tagged and not are_steps:
            advice = f"@{TAG} defines steps only in a steps/ folder, so these run as scenarios"
            findings.add((source.feature.line_number, Advice(advice)))
        for scenario in source.scenarios:
            if are_steps:
                findings.update(check_compound(source, scenario, vocabulary))
            else:
                findings.update(_check_scenario(scenario, vocabulary))
        return [Problem(source.path, line, text) for line, text in sorted(findings)]

    def _repeats(self, source: FeatureSource) -> Iterator[LineProblem]:
        names: dict[str, int] = {}
        for scenario in source.scenarios:
            line = scenario.line_number
            if (first := names.setdefault(scenario.name, line)) != line:
                yield line, f'the name "{scenario.name}" is repeated from line {first}'
            for tag in filter(ID_TAG.fullmatch, scenario.tags):
                path, first = self.ids.setdefault(tag, (source.path, line))
                if (path, first) != (source.path, line):
                    yield line, f"the ID {tag} is repeated from {shown(path)}:{first}"


def _check_scenario(scenario: ScenarioTemplate, vocabulary: Vocabulary) -> Iterator[LineProblem]:
    runs = runs_of(scenario)
    if not scenario.name:
        yield scenario.line_number, "this scenario has no name"
    if not runs or (
        not scenario.examples and (scenario.templated or "Outline" in scenario.keyword)
    ):
        yield scenario.line_number, "this outline has no rows of examples"
        return
    own_steps = scenario.steps[len(scenario.all_background_steps) :]
    for columns in [examples.example_params for examples in scenario.examples] or [[]]:
        for step in own_steps:
            yield from misspelt_placeholders(step, [*columns, unique.PLACEHOLDER])
    if not any(step.type == "then" for step in own_steps):
        yield scenario.line_number, "this scenario has no Then, so it checks nothing"
    for steps in runs:
        for step in steps:
            yield from check_step(step, vocabulary)
        calls = calls_of(steps, vocabulary)
        yield from misspelt_names(calls, vocabulary)
        yield from redundant_checks(calls)
    for pack in vocabulary.packs.values():
        for check in pack.scenario_checks:
            yield from resolve_name(check)(scenario, vocabulary)


def _swallowed_keywords(source: FeatureSource, vocabulary: Vocabulary) -> Iterator[LineProblem]:
    for number, line in source.free_text().items():
        if hint := _meant_as_gherkin(line, vocabulary):
            yield number, f"this line is read as description and never runs; {hint}"


def _meant_as_gherkin(line: str, vocabulary: Vocabulary) -> str | None:
    head = re.match(r"(\w+(?: \w+)?) ?:", line)
    if head and (heading := nearest(head[1], HEADINGS, cutoff=0.85)):
        return f'did you mean "{heading}:"?'
    if vocabulary.matching(line):
        return "start it with Given, When or Then"
    word, _, rest = line.partition(" ")
    keyword = nearest(word, STEP_KEYWORDS)
    # Prose may well start with "Give" or "when"; it takes a step after that to rule prose out.
    if vocabulary.matching(rest.strip()) or (keyword and nearest_step(rest, vocabulary, 0.85)):
        if word in STEP_KEYWORDS:
            return 'is the "Scenario:" above it missing or misspelt?'
        return f'did you mean "{keyword or "Given"}", not "{word}"?'
    return None
