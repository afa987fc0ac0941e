"""The pytest plugin. It is opt-in: `pytest -p crewspec.plugin`, or `crewspec run`."""

import argparse
import gc
import itertools
from pathlib import Path

import pytest
from _pytest.assertion import install_importhook

from .gherkin.collection import load_plugins
from .gherkin.finding import default_paths, is_packaged, packs_in, paths_in
from .gherkin.project import packaged_scenarios
from .packs import plugins_of

# The packs' own come after these, so that one of them can put its `new_world` in place.
PLUGINS = (
    "crewspec.signals",
    "crewspec.gherkin.collection",
    "crewspec.gherkin.listing",
    "crewspec.gherkin.places",
    "crewspec.gherkin.step_results",
    "crewspec.world.plugin",
    "crewspec.world.under_test",
    "crewspec.authoring.options",
    "crewspec.machines.options",
    "crewspec.report.failures",
    "crewspec.report.secrets",
    "crewspec.report.plugin",
    "crewspec.report.scoreboard",
)
#: How many are made before Python looks for garbage. Its own 700 costs a tenth of a run.
YOUNG_OBJECTS = 50_000
#: Whether the run's paths were found for it, and not typed.
_FOUND = pytest.StashKey[bool]()


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    """Only the packs in use are loaded, and that has to be now, since they add options."""
    group = parser.getgroup("crewspec")
    group.addoption("--find-features", action="store_true", help=argparse.SUPPRESS)
    load_plugins(pluginmanager, PLUGINS)
    config = pluginmanager.get_plugin("pytestconfig")
    assert isinstance(config, pytest.Config)
    known = parser.parse_known_args(config.invocation_params.args)
    if known.find_features:  # in an xdist worker too
        gc.set_threshold(YOUNG_OBJECTS)
    paths = paths_in(known.file_or_dir)
    if not paths and known.find_features:
        paths = default_paths(Path.cwd(), known.markexpr)
    load_plugins(pluginmanager, plugins_of(packs_in(paths or [Path.cwd()])))
    if known.find_features and known.assertmode == "plain":
        # `crewspec run` has kept pytest from rewriting every installed plugin, which is slow.
        # The author's own asserts are still to explain themselves.
        pluginmanager.rewrite_hook = install_importhook(config)


def pytest_collection_finish(session: pytest.Session) -> None:
    """What has been made so far lasts to the end, so no garbage is looked for among it."""
    if session.config.getoption("find_features"):
        gc.freeze()


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    known = early_config.known_args_namespace
    named = known.file_or_dir
    if not (known.find_features and all(map(is_packaged, named))):
        return
    packaged = packaged_scenarios()
    paths = [packaged / name for name in named] or default_paths(Path.cwd(), known.markexpr)
    if not paths:
        raise pytest.UsageError("there is no .feature file here; name one, or see `crewspec new`")
    if paths[0].is_relative_to(packaged):
        # No conftest.py, in this folder or above the installed package, has a say in these.
        known.confcutdir = str(packaged)
    early_config.stash[_FOUND] = not named
    known.file_or_dir = list(map(str, paths))
    args[:] = [
        word
        for before, word in itertools.pairwise(["", *args])
        if word not in named or before in ("-m", "-k")  # `catalog` is a tag as well
    ] + known.file_or_dir


def pytest_configure(config: pytest.Config) -> None:
    if config.stash.get(_FOUND, False):  # a conversation runs only if the user has named it
        config.args_source = pytest.Config.ArgsSource.INVOCATION_DIR
