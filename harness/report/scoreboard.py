"""The summary at the end of a run: a row for each section, what changed, and what is flaky."""

import hashlib
import math
import os
import re
from collections import Counter, defaultdict

import pytest
from _pytest._io import TerminalWriter

from ..gherkin.collection import FeatureFile
from ..world.files import Json
from .results import Results

#: Worst first, which decides how a scenario with several results stands.
OUTCOMES = ("failed", "not run", "passed", "skipped")
STRESS_RUN = re.compile(r"\[stress\d+\]$|(?<=\[)stress\d+-|-stress\d+(?=[]-])")
COLOURS = {"failed": "red", "not run": "red", "passed": "green", "skipped": "yellow"}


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
            if self._outcomes.get(report.nodeid) != "failed":  # on another worker of --dist each
                self._outcomes[report.nodeid] = report.outcome
            if conversation := getattr(report, "conversation", None):
                self._conversations[scenario["feature"], label] = conversation
            self._ranks |= _rank(scenario["feature"], scenario["id"], scenario["tags"])
        elif report.failed and report.nodeid in self._outcomes:  # in teardown
            self._outcomes[report.nodeid] = "failed"

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if not self._runs:
            return
        results = {key: [self._outcomes[n] for n in nodes] for key, nodes in self._runs.items()}
        standing, out = _standing(results), self._config.get_terminal_writer()
        terminalreporter.write_sep("=", "scoreboard")
        _write_sections(out, standing, self._ranks)
        exact = {key: each for key, each in standing.items() if key not in self._conversations}
        for outcome, labels in self._changes(exact).items():
            colour = COLOURS[outcome]
            terminalreporter.write_line(f"turned {colour}: {', '.join(labels)}", **{colour: True})
        if self._conversations:
            from .trends import write_trends  # most runs have no need of that pack

            write_trends(terminalreporter, self._conversations)
        _write_flaky(out, results)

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


def write_for(run: Results, out: TerminalWriter) -> None:
    """For a run that was made elsewhere, and so with no last one to set it against."""
    results: dict[tuple[str, str], list[str]] = defaultdict(list)
    ranks: dict[str, int] = {}
    for scenario in run.selected:
        results[scenario.feature, STRESS_RUN.sub("", scenario.label)].append(scenario.status)
        ranks |= _rank(scenario.feature, scenario.id, scenario.tags)
    if results:
        out.sep("=", "scoreboard")
        _write_sections(out, _standing(results), ranks)
        _write_flaky(out, results)


def _rank(feature: str, id: str | None, tags: list[str]) -> dict[str, int]:
    if "catalog" not in tags:
        return {}
    from ..crew.catalog import IDS  # most runs have no need of that pack

    return {feature: IDS.index(id)} if id in IDS else {}


def _standing(results: dict[tuple[str, str], list[str]]) -> dict[tuple[str, str], str]:
    return {key: min(outcomes, key=OUTCOMES.index) for key, outcomes in results.items()}


def _write_flaky(out: TerminalWriter, results: dict[tuple[str, str], list[str]]) -> None:
    for (_, label), outcomes in results.items():
        if {"passed", "failed"} <= set(outcomes):
            count = f"{outcomes.count('failed')} of {len(outcomes)}"
            out.line(f"flaky: {label} failed {count} runs", red=True)


def _write_sections(
    out: TerminalWriter, standing: dict[tuple[str, str], str], ranks: dict[str, int]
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
        unpassed = [outcome for outcome in OUTCOMES if outcome != "passed" and counts[outcome]]
        rest = ", ".join(f"{counts[outcome]} {outcome}" for outcome in unpassed)
        colour = COLOURS[unpassed[0] if unpassed else "passed"]
        out.line(f"{section:<{width}}  {score} {rest}".rstrip(), **{colour: True})
