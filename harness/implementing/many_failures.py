"""A crew that is only begun fails nearly every scenario. Show it the first, and name the rest."""

import shlex
import textwrap
from collections.abc import Generator

import pytest

from ..crew.catalog import IDS
from ..crew.plugin import default_command
from ..world.files import Json

MOST_IN_FULL = 5


def _scenario(report: pytest.TestReport) -> Json:
    return getattr(report, "crewspec", {"id": None, "tags": []})


def _is_packaged(report: pytest.TestReport) -> bool:
    return not {"catalog", "extended"}.isdisjoint(_scenario(report)["tags"])


def _wants_them_all(config: pytest.Config) -> bool:
    is_ours = config.getoption("crew") == default_command()
    return is_ours or config.get_verbosity() > 0 or config.getoption("keep")


@pytest.hookimpl(wrapper=True, tryfirst=True)  # around pytest's own sections
def pytest_terminal_summary(
    terminalreporter: pytest.TerminalReporter, config: pytest.Config
) -> Generator[None]:
    failed = terminalreporter.stats.get("failed", [])
    packaged = {_scenario(report)["id"]: report for report in failed if _is_packaged(report)}
    ids = [id for id in IDS if id in packaged]
    if len(ids) <= MOST_IN_FULL or _wants_them_all(config):
        return (yield)
    first, *others = ids
    users_own = [report for report in failed if not _is_packaged(report)]
    terminalreporter.stats["failed"] = [packaged[first], *users_own]
    try:
        yield
    finally:
        terminalreporter.stats["failed"] = failed
    if extended := sum("extended" in _scenario(report)["tags"] for report in failed):
        others.append(f"and {extended} that are not in the catalog")
    names = textwrap.fill(f"also failed: {', '.join(others)}", 80, break_on_hyphens=False)
    command = shlex.join(["crewspec", "next", "--crew", config.getoption("crew")])
    terminalreporter.write_line(
        f"{names}\nAdd -v to see them all, or take one at a time: {command}"
    )
