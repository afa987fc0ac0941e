"""Showing and storing results. It works from pytest's reports, so it is the same under xdist."""

import re
import time
from pathlib import Path

import msgspec
import pytest

from .printing import describe
from .results import Result

#: The attribute of a scenario's report that holds its `Result`, as plain data.
ATTRIBUTE = "conversation"


class Reporter:
    def __init__(self, reports: Path) -> None:
        self._parent = reports / "conversations"
        self._folder: Path | None = None
        self._results: list[tuple[str, Result]] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if data := getattr(report, ATTRIBUTE, None):
            self._results.append((report.nodeid, msgspec.convert(data, Result)))
            words = re.sub(r"\W+", "-", report.nodeid.partition("::")[2].lower()).strip("-")
            stored = msgspec.json.encode({"scenario": report.nodeid, **data})
            file = self._own_folder() / f"{len(self._results):03}-{words[:50]}.json"
            file.write_bytes(msgspec.json.format(stored) + b"\n")

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        data = getattr(report, ATTRIBUTE, None)
        if data and report.passed and not hasattr(report, "wasxfail"):
            return "passed", ".", f"PASSED {data['summary']}"
        return None

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self._results:
            return
        terminalreporter.section("conversations")
        for name, result in self._results:
            terminalreporter.line(name, bold=True, green=result.passed, red=not result.passed)
            # A failed one's runs are above, among the failures.
            terminalreporter.line(describe(result) if result.passed else result.summary)
        terminalreporter.line(f"transcripts: {self._folder}")

    def _own_folder(self) -> Path:
        """Private, since a transcript holds whatever the agent's tools could read."""
        while self._folder is None:
            folder = self._parent / time.strftime("%Y-%m-%dT%H-%M-%SZ", time.gmtime())
            try:
                folder.mkdir(mode=0o700, parents=True)
                self._folder = folder
            except FileExistsError:  # another session's, of this very second
                time.sleep(0.2)
        return self._folder
