"""A line for each run as it ends. An xdist worker has no terminal, so it sends its lines on."""

import contextlib
from functools import partial
from typing import Any

import pytest

from ..masking import SECRETS
from .reporting import harmless, in_brief
from .transcript import Run

_CHANNEL = "crewspec_progress"


@pytest.hookimpl(optionalhook=True)
def pytest_configure_node(node: Any) -> None:
    channel = node.workerinput[_CHANNEL] = node.gateway.newchannel()
    channel.setcallback(partial(_show, node.config))


def announce(item: pytest.Item, planned: int, run: Run) -> None:
    config = item.config
    line = f"{item.nodeid} run {run.number} of {planned}: {in_brief(run)}"
    line = harmless(config.stash[SECRETS].masked(line)).replace("\n", " ")
    if channel := getattr(config, "workerinput", {}).get(_CHANNEL):
        channel.send(line)
        return
    capture = config.pluginmanager.get_plugin("capturemanager")
    with capture.global_and_fixture_disabled() if capture else contextlib.nullcontext():
        _show(config, line)


def _show(config: pytest.Config, line: str) -> None:
    if config.pluginmanager.has_plugin("terminalreporter"):
        terminal = config.get_terminal_writer()
        start = "\n" if terminal.width_of_current_line else ""
        terminal.write(f"{start}{line}\n", flush=True)
