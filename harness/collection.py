"""Collecting .feature files as they are, with no Python file to bind them."""

import re
from collections.abc import Callable, Iterable
from pathlib import Path
from types import ModuleType
from typing import Any

import pytest
import pytest_bdd
from pytest_bdd.feature import get_feature
from pytest_bdd.parser import Feature, ScenarioTemplate

ENCODING = "utf-8-sig"
ID_TAG = re.compile(r"[A-Z][A-Z0-9]*(-[A-Z0-9]+)*-\d+")

#: On every item that comes from a .feature file.
SCENARIO = pytest.StashKey[ScenarioTemplate]()


def id_of(scenario: ScenarioTemplate) -> str | None:
    return next((tag for tag in sorted(scenario.tags) if ID_TAG.fullmatch(tag)), None)


def tags_of(scenario: ScenarioTemplate) -> set[str]:
    return scenario.tags | scenario.feature.tags | (scenario.rule.tags if scenario.rule else set())


class FeatureFile(pytest.Module):
    """Stands in for the module of `@scenario` functions that pytest-bdd would have one write."""

    def _feature(self) -> Feature:
        return get_feature(str(self.path.parent), self.path.name, encoding=ENCODING)

    def _scenarios(self) -> dict[str, ScenarioTemplate]:
        return {id_of(s) or s.name: s for s in self._feature().scenarios.values()}

    def _getobj(self) -> ModuleType:
        module = ModuleType(self.path.stem)
        module.__file__ = str(self.path)
        for name, scenario in self._scenarios().items():
            for tag in tags_of(scenario).union(*(rows.tags for rows in scenario.examples)):
                self.config.addinivalue_line("markers", f"{tag.partition(':')[0]}: a Gherkin tag")
            bind = pytest_bdd.scenario(
                self.path.name, scenario.name, ENCODING, str(self.path.parent)
            )
            test: Any = bind(lambda: None)
            test.__test__ = True
            setattr(module, name, test)
        return module

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        scenarios = self._scenarios()
        for item in super().collect():
            assert isinstance(item, pytest.Function)
            scenario = item.stash[SCENARIO] = scenarios[item.originalname]
            item.extra_keyword_matches.add(scenario.name)
            item.location = (self.nodeid, scenario.line_number - 1, item.name)
            yield item


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> FeatureFile | None:
    if file_path.suffix != ".feature":
        return None
    return FeatureFile.from_parent(parent, path=file_path)


def pytest_bdd_apply_tag(tag: str, function: Callable[..., object]) -> object:
    """`@repeat:3` becomes the marker `repeat` with the argument "3"."""
    name, colon, value = tag.partition(":")
    return getattr(pytest.mark, name)(value)(function) if colon else None
