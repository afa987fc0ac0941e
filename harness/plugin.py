"""The pytest plugin. It is opt-in: `pytest -p crewspec.plugin`, or `crewspec run`."""

import argparse

import pytest

from .extensions import PLUGINS
from .implementation import default_command
from .vocabulary import packaged_scenarios

pytest_plugins = PLUGINS
# Some of these import each other before pytest gets to them.
pytest.register_assert_rewrite(*pytest_plugins)


def positive_seconds(text: str) -> float:
    if not 0 < float(text) < float("inf"):
        raise argparse.ArgumentTypeError(f"{text} is not a positive number of seconds")
    return float(text)


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("crewspec")
    group.addoption(
        "--crew",
        metavar="COMMAND",
        default=default_command(),
        help="the implementation under test (default: the crew installed beside crewspec)",
    )
    group.addoption(
        "--wait",
        metavar="SECONDS",
        type=positive_seconds,
        default=20.0,
        help="how long a step polls before it fails (default: 20)",
    )
    group.addoption("--default-to-packaged", action="store_true", help=argparse.SUPPRESS)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config, args: list[str]) -> None:
    known = early_config.known_args_namespace
    if known.default_to_packaged and not known.file_or_dir:
        # No conftest.py, in this folder or above the installed package, has a say in these.
        known.confcutdir = str(packaged_scenarios())
        known.file_or_dir = [known.confcutdir]
        args.append(known.confcutdir)
