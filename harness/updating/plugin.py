"""Loaded by `--update`. A scenario's edits travel on its report, and one process makes them all."""

import os
from collections.abc import Generator
from pathlib import Path

import pytest

from ..gherkin.collection import SCENARIO
from ..gherkin.places import short
from ..masking import SECRETS
from ..world.plugin import WORLD
from .edits import Edits, make
from .scenario import ScenarioUpdater

UPDATER = pytest.StashKey[ScenarioUpdater]()


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Writer(config.invocation_params.dir))


def pytest_crewspec_before_call(request: pytest.FixtureRequest) -> None:
    stash = request.node.stash
    if WORLD in stash and SCENARIO in stash and not stash[WORLD].expectations.updater:
        secrets = request.config.stash[SECRETS]
        updater = ScenarioUpdater(stash[WORLD], request.node.path, stash[SCENARIO], secrets)
        stash[UPDATER] = stash[WORLD].expectations.updater = updater


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(
    item: pytest.Item,
) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if report.when == "call" and UPDATER in item.stash:
        edits = vars(report)["edits"] = item.stash[UPDATER].edits
        for edit in edits:  # a remote worker has the project in another place
            edit["path"] = os.path.relpath(edit["path"], item.config.invocation_params.dir)
        del item.stash[UPDATER]
    return report


class Writer:
    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._edits = Edits()
        self._said: list[str] = []

    @pytest.hookimpl(wrapper=True)  # so that whatever counts failures sees a dispute as one
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> Generator[None]:
        edits = vars(report).pop("edits", [])
        if not report.passed:  # what it saw may be no more than the sign of its fault
            why = "its scenario did not pass"
            self._said += [f"left {e['step']} alone: {why}" for e in edits if e["new"] is not None]
            edits = [edit for edit in edits if edit["new"] is None]
        for edit in edits:
            edit["path"] = str((self._folder / edit["path"]).resolve())
            if dispute := self._edits.add(edit):
                self._said.append(f"left {short(Path(edit['path']))} alone: {dispute}")
                if report.passed:
                    report.outcome, report.longrepr = "failed", f"--update {self._said[-1]}"
        return (yield)

    @pytest.hookimpl(tryfirst=True)  # before a report takes the exit status
    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        for path, edits in self._edits.by_file().items():
            stopped = session.exitstatus == pytest.ExitCode.INTERRUPTED
            if problem := "the run was stopped" if stopped else make(path, edits):
                self._said.append(f"left {short(path)} alone: {problem}")
                session.exitstatus = session.exitstatus or pytest.ExitCode.TESTS_FAILED
            else:
                texts = "1 text" if len(edits) == 1 else f"{len(edits)} texts"
                self._said.append(f"updated {short(path)} ({texts})")

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.write_sep("-", "--update")
        for line in dict.fromkeys(self._said or ["nothing was updated"]):
            terminalreporter.write_line(line)
        if terminalreporter.stats.get("failed"):
            terminalreporter.write_line('only `is "..."`, `is:` and golden files can be rewritten')
