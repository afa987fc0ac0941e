"""The catalog's IDs and their order, and lint of the packaged suite: it is whole, and no step is
dead weight."""

import contextlib
from collections.abc import Iterable, Iterator
from pathlib import Path

import pytest

from ..gherkin.collection import SCENARIO
from ..gherkin.features import FeatureSource, Unreadable, feature_files, id_of, runs_of
from ..gherkin.lint.problem import Problem
from ..gherkin.vocabulary import Vocabulary, packaged_scenarios, vocabulary_for

#: In an order to build in: each section needs little beyond those before it.
SECTION_SIZES = {
    "DISPATCH": 9,
    "COMPLETE": 8,
    "SESSION": 3,
    "MULTI": 8,
    "FLOW": 6,
    "CRASH": 5,
    "PLUGIN": 5,
    "SURFACE": 7,
    "SANDBOX": 4,
}
IDS = [f"{name}-{n + 1:02}" for name, size in SECTION_SIZES.items() for n in range(size)]
IDS.remove("FLOW-04")  # reserved: the specification has no command that sends a progress note


def pytest_collection_modifyitems(items: list[pytest.Item]) -> None:
    """The catalog's scenarios go first, in the order of `IDS`."""
    folder = packaged_scenarios() / "catalog"

    def rank(item: pytest.Item) -> int:
        id = id_of(item.stash[SCENARIO]) if item.path.parent == folder else None
        return IDS.index(id) if id in IDS else len(IDS)

    items.sort(key=rank)


def lint(sources: dict[Path, FeatureSource]) -> Iterator[Problem]:
    catalog = feature_files(packaged_scenarios() / "catalog")
    if not sources.keys() >= set(catalog):
        return
    yield from missing_ids(sources[path] for path in catalog)
    suite = []
    for path in feature_files(packaged_scenarios()):
        with contextlib.suppress(Unreadable):
            suite.append(sources.get(path) or FeatureSource(path))
    yield from unused_steps(suite, vocabulary_for(packaged_scenarios()))


def missing_ids(catalog: Iterable[FeatureSource]) -> Iterator[Problem]:
    present = {id_of(scenario) for source in catalog for scenario in source.scenarios}
    for wanted in IDS:
        if wanted not in present:
            yield Problem(packaged_scenarios() / "catalog", 1, f"no scenario has the ID {wanted}")


def unused_steps(sources: Iterable[FeatureSource], vocabulary: Vocabulary) -> Iterator[Problem]:
    texts = {
        step.name
        for source in sources
        for scenario in source.scenarios
        for steps in runs_of(scenario)
        for step in steps
    }
    used = {definition for text in texts for definition in vocabulary.matching(text)}
    for compound in filter(None, (each.compound for each in vocabulary.definitions)):
        used.update(each for step in compound.steps for each in vocabulary.matching(step.name))
    for definition in vocabulary.definitions:
        # The general packs are for other programs too, so tests/steps has their scenarios.
        if definition.pack in ("crew", "conversation") and definition not in used:
            yield Problem(*definition.place, f"no scenario uses this step: {definition.wording}")
