"""Collecting .feature files as they are, with no Python file to bind them, and linting them."""

import warnings
from collections import OrderedDict
from collections.abc import Callable, Iterable
from functools import cached_property
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any, cast

import pytest
from pytest_bdd.parser import ScenarioTemplate
from pytest_bdd.scenario import collect_example_parametrizations

from ..packs import PACKS, Pack, plugins_of
from . import hooks
from .compounds import defines_steps
from .features import Unreadable, is_a_topic, is_feature, tags_of
from .lint.linter import Linter
from .lint.problem import Problem
from .packs_needed import packs_needed
from .project import Project, project_of
from .reading import read_feature
from .running import ScenarioRun, step_runner
from .vocabulary import (
    Vocabulary,
    ordinary_fixtures_in,
    own_compounds,
    own_step_modules,
    packaged_scenarios,
    packaged_step_modules,
    vocabulary_of,
)

#: On every item that comes from a .feature file.
SCENARIO = pytest.StashKey[ScenarioTemplate]()
VOCABULARY = pytest.StashKey[Vocabulary]()
PROJECT = pytest.StashKey[Project]()
_PACKS = pytest.StashKey[dict[str, Pack]]()
LINTER = pytest.StashKey[Linter]()
#: The text of each feature file as it was collected, since it may be edited during the run.
TEXTS = pytest.StashKey[dict[Path, str]]()
#: Gherkin's own reading of each of those texts, which the reports would otherwise repeat.
DOCUMENTS = pytest.StashKey[dict[str, Any]]()


class LintWarning(UserWarning):
    pass


class FeatureFile(pytest.Module):
    """Stands in for the module of `@scenario` functions that pytest-bdd would have one write."""

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        scenarios = self._scenarios
        packs = {name: self._packs_for(scenario) for name, scenario in scenarios.items()}
        for item in super().collect():
            assert isinstance(item, pytest.Function)
            scenario = item.stash[SCENARIO] = scenarios[item.originalname]
            item.stash[VOCABULARY] = self._vocabulary
            item.stash[PROJECT] = self._project
            # An author's autouse fixture may ask anything of the world.
            needs_all = "world" in item.fixturenames
            item.stash[_PACKS] = self._vocabulary.packs if needs_all else packs[item.originalname]
            item.extra_keyword_matches.add(scenario.name)
            item.location = (self.nodeid, scenario.line_number - 1, item.name)
            yield item

    def _packs_for(self, scenario: ScenarioTemplate) -> dict[str, Pack]:
        are_chosen = bool(self._project.settings.packs)
        return self._vocabulary.packs if are_chosen else packs_needed(scenario, self._vocabulary)

    def _getobj(self) -> ModuleType:
        module = ModuleType(self.path.stem)
        module.__file__ = str(self.path)
        scenarios = self._scenarios
        for steps in self._step_modules:
            vars(module).update(ordinary_fixtures_in(steps))
        for name, scenario in scenarios.items():
            self._register_tags(scenario)
            setattr(module, name, self._test_of(scenario))
        return module

    def _test_of(self, scenario: ScenarioTemplate) -> Callable[..., None]:
        def run_row(request: pytest.FixtureRequest, _pytest_bdd_example: dict[str, str]) -> None:
            __tracebackhide__ = True
            ScenarioRun(request, scenario.render(_pytest_bdd_example), self._vocabulary).run()

        def run(request: pytest.FixtureRequest) -> None:
            __tracebackhide__ = True
            run_row(request, {})

        rows = collect_example_parametrizations(scenario)
        test: Any = pytest.mark.parametrize("_pytest_bdd_example", rows)(run_row) if rows else run
        for tag in tags_of(scenario):
            self.config.hook.pytest_bdd_apply_tag(tag=tag, function=test)
        test.__test__ = True
        return cast(Callable[..., None], test)

    @cached_property
    def _scenarios(self) -> dict[str, ScenarioTemplate]:
        """By test name."""
        try:
            source = read_feature(self.path, self._vocabulary)
            linter = self.config.stash.setdefault(LINTER, Linter())
            problems = linter.check(source, self._vocabulary)
        except Unreadable as error:
            problems = [Problem(error.path, error.line, str(error))]
        if not all(problem.is_warning for problem in problems):
            raise self.CollectError("\n".join(map(str, problems)))
        for problem in problems:
            self._warn(problem)
        text = self.config.stash.setdefault(TEXTS, {})[self.path] = "\n".join(source.lines)
        self.config.stash.setdefault(DOCUMENTS, {})[text] = source.document
        source.feature.scenarios = OrderedDict(source.by_test_name())
        return {} if defines_steps(self.path) else source.feature.scenarios

    def _warn(self, problem: Problem) -> None:
        """Past Python's filters, by which a project may turn every warning into an error."""
        message = warnings.WarningMessage(
            LintWarning(str(problem.text)), LintWarning, str(problem.path), problem.line
        )
        self.ihook.pytest_warning_recorded.call_historic(
            kwargs={"warning_message": message, "when": "collect", "nodeid": "", "location": None}
        )

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        packs = self._project.settings.packs_in_use
        if self.config.pluginmanager.has_plugin("crewspec.plugin"):  # it may not have foreseen this
            load_plugins(self.config.pluginmanager, plugins_of(packs))
        modules = (*self._step_modules, *self._plugins())
        return vocabulary_of(modules, packs, own_compounds(self.path.parent))

    @cached_property
    def _project(self) -> Project:
        return project_of(self.path.parent)

    @cached_property
    def _step_modules(self) -> list[ModuleType]:
        packaged = packaged_step_modules(self._project.settings.packs_in_use)
        return [*packaged, *own_step_modules(self.path.parent)]

    def _plugins(self) -> Iterable[ModuleType]:
        """The modules whose fixtures, and so whose steps, pytest shows to this file."""
        for name, plugin in self.config.pluginmanager.list_name_plugin():
            elsewhere = name.endswith("conftest.py") and Path(name).parent not in self.path.parents
            if isinstance(plugin, ModuleType) and not elsewhere:
                yield plugin

    def _register_tags(self, scenario: ScenarioTemplate) -> None:
        for tag in tags_of(scenario).union(*(rows.tags for rows in scenario.examples)):
            line = f"{tag.partition(':')[0]}: a Gherkin tag"
            if line not in self.config.getini("markers"):
                self.config.addinivalue_line("markers", line)


def load_plugins(manager: pytest.PytestPluginManager, plugins: Iterable[str]) -> None:
    """Past `import_plugin`, which would have their asserts rewritten, and warn if it cannot."""
    for name in plugins:
        if not (manager.has_plugin(name) or manager.is_blocked(name)):
            manager.register(import_module(name), name)


def packs_of(item: pytest.Item) -> dict[str, Pack]:
    """Those of its scenario, or for a test in Python those of its folder."""
    if _PACKS in item.stash:
        return item.stash[_PACKS]
    return {name: PACKS[name] for name in project_of(item.path.parent).settings.packs_in_use}


def pytest_addhooks(pluginmanager: pytest.PytestPluginManager) -> None:
    pluginmanager.add_hookspecs(hooks)


@pytest.fixture
def run_step(request: pytest.FixtureRequest) -> Callable[..., None]:
    """Lets a step in Python call a sentence: `run_step('I run "make <goal>"', goal=name)`."""
    return step_runner(request.node)


def pytest_ignore_collect(collection_path: Path) -> bool | None:
    return False if is_a_topic(collection_path) else None


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> FeatureFile | None:
    if not is_feature(file_path.name):
        return None
    packaged = packaged_scenarios()
    if file_path.is_relative_to(packaged) and not file_path.is_relative_to(parent.config.rootpath):
        # pytest would name it from whichever path it was given, and `--lf` would lose track.
        name = file_path.relative_to(packaged).as_posix()
        return FeatureFile.from_parent(parent, path=file_path, nodeid=name)
    return FeatureFile.from_parent(parent, path=file_path)


@pytest.hookimpl(tryfirst=True)
def pytest_bdd_apply_tag(tag: str, function: Callable[..., object]) -> object:
    """`@repeat:3` becomes the marker `repeat` with the argument "3"."""
    name, colon, value = tag.partition(":")
    return getattr(pytest.mark, name)(value)(function) if colon else None
