"""Checks on the packaged suite alone: the catalog is whole, and no step is dead weight."""

from collections.abc import Iterable, Iterator

from ..features import FeatureSource, id_of
from ..vocabulary import Vocabulary, packaged_scenarios
from .features import runs_of
from .problem import Problem

SECTION_SIZES = {
    "DISPATCH": 9,
    "COMPLETE": 8,
    "SESSION": 3,
    "CRASH": 5,
    "MULTI": 8,
    "FLOW": 6,
    "PLUGIN": 5,
    "SANDBOX": 4,
    "SURFACE": 7,
}
IDS = [f"{name}-{n + 1:02}" for name, size in SECTION_SIZES.items() for n in range(size)]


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
    for definition in vocabulary.definitions:
        if definition not in used:
            yield Problem(*definition.place, f"no scenario uses this step: {definition.wording}")
