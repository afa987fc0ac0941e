"""`crewspec next`: run the catalog as far as its first failure, and show only that."""

import argparse
import contextlib
import io
import os
import shlex
import sys
import textwrap
from pathlib import Path

import pytest

from ..crew.catalog import IDS
from ..gherkin.vocabulary import packaged_scenarios
from ..report import results
from ..report.folder import PAGE
from ..run import run_pytest
from ..world.plugin import positive_seconds

MOST_EVENTS = 12
SILENCES = {"source": "No source has recorded a call.", "agent": "No agent has started."}


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="crewspec next",
        description="Run the catalog in the order that you can build in, and show the first "
        "scenario that fails. `crewspec contract` says what the scenarios ask for.",
        epilog='example: crewspec next --crew "node crew.js"',
    )
    add = parser.add_argument
    add("--crew", required=True, metavar="COMMAND", help="your implementation")
    add(
        "--wait",
        type=positive_seconds,
        default=5,
        metavar="SECONDS",
        help="how long a check polls before it fails (default: 5)",
    )
    add("--keep", action="store_true", help="leave the failed scenario's world to look at")
    add("--report-dir", default="reports", metavar="FOLDER", help="(default: reports)")
    return parser


class Progress:
    """A pytest plugin that counts scenarios off on a terminal, and notes a world that is kept."""

    def __init__(self) -> None:
        self.started = 0
        self.kept_world = ""

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self.started += 1
        self.show(f"{self.started} of {len(IDS)}: {nodeid.rpartition('::')[2]}")

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self.kept_world = getattr(report, "kept_world", self.kept_world)

    @staticmethod
    def show(line: str) -> None:
        if sys.stderr.isatty():
            print(f"\r\x1b[K{line}", end="", file=sys.stderr, flush=True)


def _what_happened(timeline: list[results.Event]) -> str:
    lines = ["what happened:"]
    if len(timeline) > MOST_EVENTS:
        lines.append(f"  ({len(timeline) - MOST_EVENTS} earlier events are in the report)")
    for event in timeline[-MOST_EVENTS:]:
        result = f"  ({event.result})" if event.result else ""
        lines.append(f"  {event.channel:<6}  {event.title}{result}")
        if event.trouble and event.channel == "source":
            lines.append(textwrap.indent(event.detail, " " * 10))
    channels = {event.channel for event in timeline}
    lines += [f"  {note}" for channel, note in SILENCES.items() if channel not in channels]
    return "\n".join(lines)


def _failure(scenario: results.Scenario, options: argparse.Namespace, kept_world: str) -> str:
    # A step's failure opens with the step alone, for pytest's summary.
    message = scenario.message.partition("\n\n")[2] if scenario.failed_step else scenario.message
    again = ["crewspec", "run", "catalog", "-m", scenario.label, "--crew", options.crew]
    pointers = [
        "what is asked for:   crewspec contract",
        f"run only this one:   {shlex.join(again)}",
        f"the full report:     {Path(options.report_dir, PAGE)}",
        *kept_world.splitlines(),
    ]
    return "\n\n".join([message, _what_happened(scenario.timeline), "\n".join(pointers)])


def _verdict(options: argparse.Namespace, kept_world: str) -> str:
    scenarios = results.load(Path(options.report_dir).expanduser()).scenarios
    score = f"{results.tally(scenarios)['passed']} of {len(IDS)} scenarios pass"
    for scenario in scenarios:
        if scenario.status == "failed":
            heading = f"Next is {scenario.label}. Before it, {score}."
            return f"{heading}\n\n{_failure(scenario, options, kept_world)}"
    skipped = [each for each in scenarios if each.status == "skipped"]
    return "\n".join([f"{score}.", *(f"skipped {each.label}: {each.message}" for each in skipped)])


def main(argv: list[str]) -> int:
    options = _parser().parse_args(argv)
    folder = packaged_scenarios() / "catalog"
    arguments = [
        *("-p", "crewspec.plugin", "--exitfirst", str(folder)),
        # No pytest settings of the implementer's have a say, and no cache is left behind.
        *(f"--config-file={os.devnull}", f"--confcutdir={folder}", "-n0", "-pno:cacheprovider"),
        *(f"--crew={options.crew}", f"--wait={options.wait}", f"--report-dir={options.report_dir}"),
        *(["--keep"] if options.keep else []),
    ]
    progress = Progress()
    try:
        with contextlib.redirect_stdout(io.StringIO()) as pytests_own:
            code = run_pytest(arguments, progress)
    finally:
        progress.show("")
    if code in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
        print(_verdict(options, progress.kept_world))
    else:
        print(pytests_own.getvalue(), end="")
    return code
