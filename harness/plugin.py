"""The pytest plugin. It is opt-in: `pytest -p crewspec.plugin`, or `crewspec run`."""

import argparse
import itertools
from pathlib import Path

import pytest

from .gherkin.vocabulary import packaged_scenarios
from .packs import PACKS

# The packs come after the world, so that one of them can put its own `new_world` in place.
pytest_plugins = (
    "crewspec.signals",
    "crewspec.gherkin.collection",
    "crewspec.gherkin.places",
    "crewspec.gherkin.step_results",
    "crewspec.gherkin.unique",
    "crewspec.world.plugin",
    *(plugin for pack in PACKS.values() for plugin in pack.plugins),
    "crewspec.report.failures",
    "crewspec.report.secrets",
    "crewspec.report.plugin",
    "crewspec.report.scoreboard",
    "crewspec.implementing.many_failures",
)
# Some of these import each other before pytest gets to them.
pytest.register_assert_rewrite(*pytest_plugins)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("crewspec")
    group.addoption("--default-to-packaged", action="store_true", help=argparse.SUPPRESS)


def _is_packaged(argument: str) -> bool:
    """As a summary names them: `catalog/crash.feature::CRASH-03`. The user's own files go first."""
    path = Path(argument.partition("::")[0])
    return not path.exists() and (packaged_scenarios() / path).exists()


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    known = early_config.known_args_namespace
    if known.default_to_packaged and all(map(_is_packaged, known.file_or_dir)):
        # No conftest.py, in this folder or above the installed package, has a say in these.
        known.confcutdir = str(packaged_scenarios())
        named = known.file_or_dir
        known.file_or_dir = [f"{known.confcutdir}/{name}" for name in named] or [known.confcutdir]
        args[:] = [
            word
            for before, word in itertools.pairwise(["", *args])
            if word not in named or before in ("-m", "-k")  # `catalog` is a tag as well
        ] + known.file_or_dir
