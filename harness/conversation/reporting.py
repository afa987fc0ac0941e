"""Showing and storing results. It works from pytest's reports, so it is the same under xdist."""

import re
import time
from collections.abc import Iterator
from pathlib import Path

import msgspec
import pytest

from ..masking import SECRETS
from .transcript import CheckResult, ConversationResult, Run, RunProblem
from .turns import Usage

MARKS = {"passed": "pass", "failed": "FAIL", "error": "ERROR", "not reached": "-"}
CULPRITS = {
    "agent": "the agent",
    "command": "a command",
    "clean-up": "the clean-up",
    "set-up": "crew",
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
#: The attribute of a scenario's report that holds its `ConversationResult`, as plain data.
ATTRIBUTE = "conversation"


class TranscriptWriter:
    def __init__(self, config: pytest.Config, reports: Path) -> None:
        self._config = config
        self._parent = reports / "conversations"
        self._folder: Path | None = None
        self._results: list[tuple[str, ConversationResult]] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if data := getattr(report, ATTRIBUTE, None):
            self._results.append((report.nodeid, msgspec.convert(data, ConversationResult)))
            masked = self._config.stash[SECRETS].masked({"scenario": report.nodeid, **data})
            words = re.sub(r"\W+", "-", masked["scenario"].partition("::")[2].lower()).strip("-")
            stored = msgspec.json.encode(masked)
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


def describe(result: ConversationResult) -> str:
    lines = [result.summary + _spent(result.usage)]
    for run in result.runs:
        lines += _run(run)
    unsteady = [check for check in result.checks if check.passes < len(result.runs)]
    if len(result.runs) > 1 and unsteady:
        lines.append("  checks that did not always pass")
        lines += [f"    {c.passes}/{len(result.runs)}   {c.label}" for c in unsteady]
    return harmless("\n".join(lines))


def describe_problem(problem: RunProblem) -> str:
    return f"{CULPRITS[problem.source]} {problem.message}"


def harmless(text: str) -> str:
    """What an agent printed must not steer the reader's terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def _run(run: Run) -> Iterator[str]:
    yield f"  run {run.number}: {run.outcome}, {run.seconds:.1f} s{_spent(run.usage)}"
    for event in run.events:
        if isinstance(event, RunProblem):
            yield f"    BROKE {describe_problem(event)}"
            yield from (f"          | {line}" for line in event.output.splitlines())
        elif isinstance(event, CheckResult):
            unreached = " (not reached)" if event.status == "not reached" else ""
            yield f"    {MARKS[event.status]:<5} {event.label}{unreached}"
            if event.status != "passed" and event.found:
                yield "          found: " + event.found.replace("\n", "\n          ")


def _spent(usage: Usage) -> str:
    text = ""
    if usage.input_tokens is not None:
        text += f", {usage.input_tokens:,} tokens in and {usage.output_tokens or 0:,} out"
    return text if usage.cost_usd is None else f"{text}, ${usage.cost_usd:.4f}"
