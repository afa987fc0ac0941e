"""Gathering the runs, and saying on the terminal what they prove."""

from collections.abc import Iterator, Mapping

import msgspec
import pytest

from ..report.results import Mutation, SaboteurResult
from ..report.writer import MUTATION
from .saboteurs import Saboteur
from .verdicts import ScenarioRun, conclude


class MutationSummary:
    def __init__(self, config: pytest.Config, saboteurs: Mapping[str, Saboteur]) -> None:
        self._config = config
        self._saboteurs = saboteurs
        self._runs: list[ScenarioRun] = []

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if run := getattr(report, "mutation_run", None):
            self._runs.append(msgspec.convert(run, ScenarioRun))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        config = self._config
        if self._runs:
            mutation = config.stash[MUTATION] = conclude(
                self._runs,
                self._in_play(),
                config.getoption("patience"),
                whole=not config.getoption("only"),
            )
            if mutation.gaps and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def _in_play(self) -> Mapping[str, Saboteur]:
        """Those for the catalog are not missed where none of the catalog has run."""
        tried = (self._saboteurs[run.saboteur] for run in self._runs if run.saboteur)
        if self._config.getoption("saboteurs") or not all(each.is_general for each in tried):
            return self._saboteurs
        return {name: each for name, each in self._saboteurs.items() if each.is_general}

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        mutation = self._config.stash.get(MUTATION, None)
        if not mutation:
            return
        terminalreporter.write_sep("=", "saboteurs")
        width = max((len(saboteur.name) for saboteur in mutation.saboteurs), default=0)
        for saboteur in mutation.saboteurs:
            terminalreporter.write_line(f"{saboteur.name:<{width}}  {self._outcome(saboteur)}")
        for line in self._unnoticed(mutation):
            terminalreporter.write_line(line)
        for gap in mutation.gaps:
            terminalreporter.write_line(gap, red=True)
        catchers = {id for saboteur in mutation.caught for id in saboteur.ids("caught")}
        terminalreporter.write_line(
            f"{len(mutation.caught)} of {len(mutation.saboteurs)} saboteurs caught, "
            f"by {len(catchers)} of {len(mutation.ids)} scenarios",
            red=bool(mutation.gaps),
            green=not mutation.gaps and mutation.caught == mutation.saboteurs,
        )

    def _outcome(self, saboteur: SaboteurResult) -> str:
        caught, survived = saboteur.ids("caught"), saboteur.ids("survived")
        if self._saboteurs[saboteur.name].is_general:
            touched = len(caught) + len(survived)
            return f"caught by {len(caught)} of the {touched} that it touched"
        facts = [
            f"{words} {', '.join(ids)}"
            for words, ids in (
                ("caught by", caught),
                ("SURVIVED", survived),
                ("BROKE", saboteur.ids("broke")),
                ("not judged:", saboteur.ids("inconclusive") + saboteur.ids("skipped")),
            )
            if ids
        ]
        return "; ".join([*facts, f"spares {len(saboteur.ids('spared'))}"])

    def _unnoticed(self, mutation: Mutation) -> Iterator[str]:
        missed: dict[str, list[str]] = {}
        for saboteur in mutation.saboteurs:
            for id in saboteur.ids("survived") if self._saboteurs[saboteur.name].is_general else []:
                missed.setdefault(id, []).append(saboteur.name)
        names = {run.id: run.name for run in self._runs}
        for id in filter(missed.__contains__, mutation.ids):
            yield f"{id}  {names[id]}\n    did not notice {', '.join(missed[id])}"
