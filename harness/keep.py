"""`--keep`: leaving a failed world as it is, with a way in and a way to be rid of it."""

import shlex
from collections.abc import Generator

import pytest

from . import janitor
from .files import write_whole
from .fixtures import WORLD
from .world import World


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("crewspec").addoption(
        "--keep",
        action="store_true",
        help="leave a failed scenario's files and sessions, and print how to open a shell there",
    )


def keep(world: World) -> str:
    """In the shell, `crew` is the one under test and `tmux` talks to the world's server."""
    conveniences = world.root / "shell-bin"
    tmux = [world.real("tmux"), "-L", world.env["GROUNDCREW_TMUX_SOCKET"]]
    for name, command in {"crew": world.crew.command, "tmux": tmux}.items():
        write_whole(conveniences / name, f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n', 0o755)
    variables = {**world.env, "PATH": f"{conveniences}:{world.env['PATH']}", "PS1": "(world) $ "}
    enter = ["env", "-i", *(f"{name}={value}" for name, value in variables.items()), "/bin/sh"]
    script = f'#!/bin/sh\ncd {shlex.quote(str(world.cwd))}\nexec {shlex.join(enter)} "$@"\n'
    shell = write_whole(world.root / janitor.SHELL, script, 0o700)
    discard = write_whole(world.root / "discard", janitor.discard_script(world.root), 0o700)
    world.kept = True
    return f"open a shell in it:  {shell}\nend and remove it:   {discard}"


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.failed and WORLD in item.stash and item.config.getoption("keep"):
        vars(report)["kept_world"] = keep(item.stash[WORLD])
    return report


def pytest_terminal_summary(terminalreporter: pytest.TerminalReporter) -> None:
    for report in terminalreporter.getreports("failed"):
        if kept := getattr(report, "kept_world", None):
            terminalreporter.write_sep("-", f"kept the world of {report.head_line}")
            terminalreporter.write_line(kept)
