"""Showing and storing results. It works from pytest's reports, so it is the same under xdist."""

import re
import time
from collections.abc import Generator, Iterator
from pathlib import Path

import msgspec
import pytest
from _pytest._code.code import ExceptionRepr, ReprEntry

from ..masking import SECRETS
from .rates import Rate
from .saved import FOLDER, file_name, folder_name
from .transcript import CheckResult, ConversationResult, Decision, Run, RunProblem
from .turns import Usage

MARKS = {"passed": "pass", "failed": "FAIL", "error": "ERROR", "not reached": "-", "skipped": "-"}
REMARKS = {"not reached": " (not reached)", "skipped": " (skipped)"}
CULPRITS = {
    "agent": "the agent",
    "command": "a command",
    "clean-up": "the clean-up",
    "set-up": "crew",
    "step": "a step",
    "judge": "the judge",
    "user": "the simulated user",
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
#: What differs between two crashes of one kind: a run's folder, times, addresses and ids.
_INCIDENTAL = re.compile(r"crewspec-\w+|\d+:\d\d:\d\d[.,]?\d*|(?:0x)?[0-9a-f-]{8,}|\d{4,}")
#: The attribute of a scenario's report that holds its `ConversationResult`, as plain data.
ATTRIBUTE = "conversation"


class TranscriptWriter:
    def __init__(self, config: pytest.Config, reports: Path) -> None:
        self._config = config
        self._parent = reports / FOLDER
        self._folder: Path | None = None
        self._results: list[tuple[pytest.TestReport, ConversationResult]] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if data := getattr(report, ATTRIBUTE, None):
            self._results.append((report, msgspec.convert(data, ConversationResult)))
            if not data["rescored_from"]:  # which is to be judged from the original next time too
                self._save({"scenario": report.nodeid, **data})

    def _save(self, data: dict[str, object]) -> None:
        masked = self._config.stash[SECRETS].masked(data)
        stored = msgspec.json.encode({**masked, "masked": masked != data})
        file = self._own_folder() / file_name(f"{len(self._results):03}", masked["scenario"])
        file.write_bytes(msgspec.json.format(stored) + b"\n")

    @pytest.hookimpl(tryfirst=True)
    def pytest_report_teststatus(self, report: pytest.TestReport) -> tuple[str, str, str] | None:
        data = getattr(report, ATTRIBUTE, None)
        if data and report.passed and not hasattr(report, "wasxfail"):
            return "passed", ".", f"PASSED {data['summary']}"
        return None

    @pytest.hookimpl(wrapper=True, tryfirst=True)  # before pytest prints the failures
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> Generator[None]:
        """The reports on disk have each failure whole. Here, one crash is shown once in all."""
        shown: dict[str, str] = {}
        for report, result in self._results:
            if not result.passed and isinstance(report.longrepr, ExceptionRepr):
                _reword(report.longrepr, result.summary, describe(result, shown, report.nodeid))
        outcome = yield
        if self._results:
            terminalreporter.section("conversations")
            for report, result in self._results:
                colour = {"green": result.passed, "red": not result.passed}
                terminalreporter.line(report.nodeid, bold=True, **colour)
                # A failed one's runs are above, among the failures.
                terminalreporter.line(
                    describe(result, shown, report.nodeid) if result.passed else result.summary
                )
        if self._folder:
            terminalreporter.line(f"transcripts: {self._folder}")
        return outcome

    def _own_folder(self) -> Path:
        """Private, since a transcript holds whatever the agent's tools could read."""
        while self._folder is None:
            folder = self._parent / folder_name(time.time())
            try:
                folder.mkdir(mode=0o700, parents=True)
                self._folder = folder
            except FileExistsError:  # another session's, of this very second
                time.sleep(0.2)
        return self._folder


def _reword(failure: ExceptionRepr, summary: str, description: str) -> None:
    if failure.reprcrash:  # which the short summary prints whole in CI
        failure.reprcrash.message = summary
    entry = ReprEntry(description.splitlines(), None, None, None, "value")
    failure.reprtraceback.reprentries = [entry]


def describe(
    result: ConversationResult, shown: dict[str, str] | None = None, name: str = ""
) -> str:
    """`shown` says where the output of each crash has been shown already, and is added to."""
    shown = {} if shown is None else shown
    lines = [result.summary + _spent(result.usage)]
    for run in result.runs:
        lines += _run(run, shown, f"{name} run {run.number}".strip())
    unsteady = [check for check in result.checks if check.passes < check.reached]
    if len(result.runs) > 1 and unsteady:
        lines.append("  checks that did not always pass")
        lines += [f"    {Rate(c.passes, c.reached)!s:<26} {c.label}" for c in unsteady]
    skipped = {c.label for run in result.runs for c in run.verdicts if c.status == "skipped"}
    if unmade := [c.label for c in result.checks if not c.reached and c.label in skipped]:
        lines.append("  checks that no run made, since their condition was never met")
        lines += [f"    {label}" for label in unmade]
    return harmless("\n".join(lines))


def in_brief(run: Run) -> str:
    """How it ended, and what went wrong."""
    faults = [describe_problem(event) for event in run.events if isinstance(event, RunProblem)]
    faults += [check.label for check in run.verdicts if check.status in ("failed", "error")]
    return _ending(run) + (f": {'; '.join(faults)}" if faults else "")


def describe_problem(problem: RunProblem) -> str:
    return f"{CULPRITS[problem.source]} {problem.message}"


def harmless(text: str) -> str:
    """What an agent printed must not steer the reader's terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def _ending(run: Run) -> str:
    return f"{run.outcome}, {run.seconds:.1f} s{_spent(run.usage)}"


def _run(run: Run, shown: dict[str, str], name: str) -> Iterator[str]:
    yield f"  run {run.number}: {_ending(run)}"
    for event in run.events:
        if isinstance(event, RunProblem):
            yield f"    BROKE {describe_problem(event)}"
            kind = _INCIDENTAL.sub("", event.output)
            if event.output and kind in shown:
                yield f"          with output like that of {shown[kind]}"
            else:
                shown[kind] = name
                yield from (f"          | {line}" for line in event.output.splitlines())
        elif isinstance(event, CheckResult):
            yield f"    {MARKS[event.status]:<5} {event.label}{REMARKS.get(event.status, '')}"
            if event.model_labelled or (event.status != "passed" and event.found):
                heading = "reason" if event.model_labelled else "found"
                yield f"          {heading}: " + event.found.replace("\n", "\n          ")
        elif isinstance(event, Decision):
            yield f"          {event.label}: {'met' if event.met else 'not met'}"
            if event.model_labelled:
                yield "          reason: " + event.found.replace("\n", "\n          ")


def _spent(usage: Usage) -> str:
    text = ""
    if usage.input_tokens is not None:
        text += f", {usage.input_tokens:,} tokens in and {usage.output_tokens or 0:,} out"
    return text if usage.cost_usd is None else f"{text}, ${usage.cost_usd:.4f}"
