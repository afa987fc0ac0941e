"""The summary at the end of a run: a row for each section, what changed, and what is flaky."""

import hashlib
import math
import os
import re
from collections import Counter, defaultdict

import pytest

from ..gherkin.collection import FeatureFile
from ..world.files import Json

#: Worst first, which decides how a scenario with several results stands.
OUTCOMES = ("failed", "passed", "skipped")
STRESS_RUN = re.compile(r"\[stress\d+\]$|(?<=\[)stress\d+-|-stress\d+(?=[]-])")
COLOURS = {"failed": "red", "passed": "green", "skipped": "yellow"}


def _at_least_one(text: str) -> int:
    if int(text) < 1:
        raise pytest.UsageError(f"--stress takes a number of runs from 1 up, not {text}")
    return int(text)


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("crewspec").addoption(
        "--stress",
        metavar="N",
        type=_at_least_one,
        help="run each selected scenario N times, and name those that are flaky",
    )


def pytest_configure(config: pytest.Config) -> None:
    if not hasattr(config, "workerinput"):
        config.pluginmanager.register(Scoreboard(config))


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    runs = metafunc.config.getoption("stress")
    if runs and metafunc.definition.getparent(FeatureFile):
        metafunc.fixturenames.append("stress_run")
        metafunc.parametrize("stress_run", [f"stress{n + 1}" for n in range(runs)])


class Scoreboard:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._outcomes: dict[str, str] = {}
        self._runs: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._conversations: dict[tuple[str, str], Json] = {}
        #: Where each of the catalog's sections comes in the order to build in.
        self._ranks: dict[str, int] = {}

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if scenario := getattr(report, "crewspec", None):
            label = STRESS_RUN.sub("", report.nodeid.partition("::")[2])
            self._runs[scenario["feature"], label].append(report.nodeid)
            self._outcomes[report.nodeid] = report.outcome
            if conversation := getattr(report, "conversation", None):
                self._conversations[scenario["feature"], label] = conversation
            if "catalog" in scenario["tags"]:
                from ..crew.catalog import IDS  # most runs have no need of that pack

                if scenario["id"] in IDS:
                    self._ranks[scenario["feature"]] = IDS.index(scenario["id"])
        elif report.failed and report.nodeid in self._outcomes:  # in teardown
            self._outcomes[report.nodeid] = "failed"

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self._runs:
            return
        results = {key: [self._outcomes[n] for n in nodes] for key, nodes in self._runs.items()}
        standing = {key: min(outcomes, key=OUTCOMES.index) for key, outcomes in results.items()}
        terminalreporter.write_sep("=", "scoreboard")
        _write_sections(terminalreporter, standing, self._ranks)
        exact = {key: each for key, each in standing.items() if key not in self._conversations}
        for outcome, labels in self._changes(exact).items():
            colour = COLOURS[outcome]
            terminalreporter.write_line(f"turned {colour}: {', '.join(labels)}", **{colour: True})
        if self._conversations:
            from .trends import write_trends  # most runs have no need of that pack

            write_trends(terminalreporter, self._conversations)
        for (_, label), outcomes in results.items():
            if {"passed", "failed"} <= set(outcomes):
                count = f"{outcomes.count('failed')} of {len(outcomes)}"
                terminalreporter.write_line(f"flaky: {label} failed {count} runs", red=True)

    def _changes(self, standing: dict[tuple[str, str], str]) -> dict[str, list[str]]:
        """Against each scenario's last result with the same programs, which this run replaces."""
        cache = getattr(self._config, "cache", None)
        if cache is None:
            return {}
        tested = [self._config.getoption("crew", ""), *sorted(self._config.getoption("program"))]
        key = "crewspec/" + hashlib.sha256(os.fsencode("\n".join(tested))).hexdigest()[:12]
        last = cache.get(key, {})
        changes = defaultdict(list)
        for (section, label), outcome in sorted(standing.items()):
            if outcome != "skipped":
                if last.get(f"{section}: {label}", outcome) != outcome:
                    changes[outcome].append(label)
                last[f"{section}: {label}"] = outcome
        cache.set(key, last)
        return changes


def _write_sections(
    out: pytest.TerminalReporter, standing: dict[tuple[str, str], str], ranks: dict[str, int]
) -> None:
    """The catalog's go first, and the others by name."""
    names = sorted({name for name, _ in standing}, key=lambda n: (ranks.get(n, math.inf), n))
    rows: dict[str, Counter[str]] = {name: Counter() for name in names}
    for (section, _), outcome in standing.items():
        rows[section][outcome] += 1
    table = [*rows.items(), ("All", Counter(standing.values()))] if len(rows) > 1 else rows.items()
    width = max(len(section) for section, _ in table)
    for section, counts in table:
        score = f"{counts['passed']:>3}/{counts.total():<3}"
        rest = ", ".join(f"{counts[o]} {o}" for o in ("failed", "skipped") if counts[o])
        worst = next(o for o in ("failed", "skipped", "passed") if counts[o])
        out.write_line(f"{section:<{width}}  {score} {rest}".rstrip(), **{COLOURS[worst]: True})
