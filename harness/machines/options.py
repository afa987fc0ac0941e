"""The options for several machines. Every run loads this, so the rest is imported on demand."""

import argparse
import re
from collections.abc import Generator

import pytest

from ..gherkin.collection import load_plugins
from ..workers import is_remote

DURATIONS_FILE = "crewspec-durations.json"
MOST_SHARDS = 1000


def _shard(text: str) -> tuple[int, int]:
    parts = re.fullmatch(r"(\d{1,9})/(\d{1,9})", text.strip())
    if not (parts and 1 <= int(parts[1]) <= int(parts[2]) <= MOST_SHARDS):
        raise argparse.ArgumentTypeError(
            f"write it as 2/4 for the second of four shards, not as {text!r}; "
            f"they count from 1, and there can be {MOST_SHARDS:,}"
        )
    return int(parts[1]), int(parts[2])


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("crewspec").addoption
    add("--shard", metavar="K/N", type=_shard, help="run the Kth of N parts that take equally long")
    add("--build-id", metavar="ID", help="what the shards of one run share (default: the CI run's)")
    add("--record-durations", action="store_true", help="save how long each test took, for --shard")
    add(
        "--durations-file",
        metavar="FILE",
        default=DURATIONS_FILE,
        help=f"where durations are recorded (default: {DURATIONS_FILE})",
    )


@pytest.hookimpl(wrapper=True)  # before anything that may refuse the run
def pytest_load_initial_conftests(early_config: pytest.Config) -> Generator[None]:
    known = early_config.known_args_namespace
    if known.shard and not known.help:
        from .refusals import Refusals

        early_config.pluginmanager.register(Refusals(early_config))
    return (yield)


@pytest.hookimpl(wrapper=True)  # before xdist puts the workers of -n in place of those of --tx
def pytest_cmdline_main(config: pytest.Config) -> Generator[None, object, object]:
    if any(map(is_remote, config.getoption("tx", []))) and not config.getoption("help"):
        from . import remote

        remote.set_up(config)
    return (yield)


def pytest_configure(config: pytest.Config) -> None:
    if config.getoption("shard") or config.getoption("record_durations"):
        load_plugins(config.pluginmanager, ["crewspec.machines.sharding"])
