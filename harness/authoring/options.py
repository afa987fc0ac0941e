"""`--pause`, and xdist's `-f`. Every run loads this, so what they need is imported on demand."""

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("crewspec").addoption(
        "--pause",
        action="append",
        metavar="[FILE:]LINE",
        help="stop before the step on that line, and open a shell in the scenario's world",
    )


@pytest.hookimpl(tryfirst=True)
def pytest_cmdline_main(config: pytest.Config) -> None:
    if config.getoption("looponfail", False):
        problem = "pytest's -f would take the reports of each run for a change, and never rest"
        raise pytest.UsageError(f"{problem}; use `crewspec run --watch`")
    if config.getoption("pause"):
        from .pause import Pause

        config.pluginmanager.register(Pause(config))
