"""In the main process: gathering a run's results, and keeping its reports true while it goes."""

import json
import platform
import time
from collections import Counter
from collections.abc import Generator
from pathlib import Path

import msgspec
import pytest

from ..gherkin.lint.problem import shown
from ..masking import SECRETS
from ..signals import ENDED_BY
from . import folder, secrets
from .junit import JUnit
from .plan import Plan, command_of, options_of
from .results import (
    FORMAT,
    VERSION,
    Event,
    Exhibit,
    Mutation,
    Results,
    Scenario,
    Shard,
    Status,
    Step,
    Subject,
    masked,
)
from .timeline import clipped

#: Set by `crewspec mutate` before the reports are written.
MUTATION = pytest.StashKey[Mutation]()
#: Set by `--shard`, and filled in as the run goes.
SHARD = pytest.StashKey[Shard]()
LONGEST_MESSAGE = 20_000
UNFINISHED = "This run has not finished: it is still going, or it was killed."
UNDER_WAY = "It was under way when this report was written."
# The reports are brought up to date this often at most, and never take much of a run's time.
REFRESH_SECONDS = 1
REFRESH_SHARE = 0.01
CUT_SHORT: dict[int, str] = {
    pytest.ExitCode.USAGE_ERROR: "was refused, for the reason that the terminal gives",
    pytest.ExitCode.INTERNAL_ERROR: "was ended by an error in pytest or in a plugin",
}


class Observed(msgspec.Struct, omit_defaults=True):
    """What only the process that ran a scenario could see of it."""

    tested: list[Subject] = []
    home: str = ""
    timeline: list[Event] = []
    evidence: list[Exhibit] = []
    last_commands: list[str] = []


class ReportWriter:
    def __init__(self, config: pytest.Config, place: Path) -> None:
        self.plan = Plan()
        self._config = config
        self._place = place
        self._junit = JUnit(config, place / folder.JUNIT)
        self._started = time.time()
        self._refresh_at = time.monotonic() + REFRESH_SECONDS
        self._begun: set[str] = set()
        self._scenarios: dict[str, Scenario] = {}
        self._others: dict[str, Status] = {}
        self._tested: dict[Subject, None] = {}
        self._problems: list[str] = []
        #: What cut the run short, as the rest of the sentence "The run …".
        self._ending = ""

    @pytest.hookimpl(tryfirst=True)
    def pytest_sessionstart(self) -> None:
        """Nothing can be written after SIGKILL, so the last run's reports go now."""
        folder.write(self._place, self._results([UNFINISHED], unfinished=True))
        self._junit.write_unfinished(UNFINISHED)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._problems.append(_message(report))
            self._config.stash[SECRETS].note_written(report.longreprtext)

    def pytest_runtest_logstart(self, nodeid: str) -> None:
        self._begun.add(nodeid)
        if time.monotonic() > self._refresh_at:
            self._refresh()

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        secrets.take_in(self._config, report)
        if (plan := vars(report).pop("plan", None)) and not self.plan.scenarios:
            self.plan = msgspec.convert(json.loads(plan), Plan)
        if report.passed and report.when != "call":
            return
        if report.when == "teardown" and (scenario := self._scenarios.get(report.nodeid)):
            scenario.status = "failed"
            scenario.message = (
                f"{scenario.message}\n\nWhile clearing up:\n{_message(report)}".strip()
            )
        elif planned := self.plan.scenarios.get(report.nodeid) or _unplanned(report):
            # Under `--dist each` every worker runs it, and a pass on one undoes no failure.
            if self._scenarios.get(report.nodeid, planned).status != "failed":
                self._scenarios[report.nodeid] = self._ended(planned, report)
        elif self._others.get(report.nodeid) != "failed":
            self._others[report.nodeid] = report.outcome

    def _ended(self, planned: Scenario, report: pytest.TestReport) -> Scenario:
        """The report of a scenario whose worker died has none of our attributes."""
        observed = msgspec.convert(getattr(report, "observed", {}), Observed)
        self._tested.update(dict.fromkeys(observed.tested))
        steps = msgspec.convert(getattr(report, "crewspec", {}).get("steps", []), list[Step])
        _shorten(steps)
        return msgspec.structs.replace(
            planned,
            status=report.outcome,
            seconds=round(report.duration, 4),
            message="" if report.passed else _message(report),
            steps=steps,
            last_commands=observed.last_commands,
            home=observed.home,
            timeline=observed.timeline,
            evidence=observed.evidence,
            conversation=getattr(report, "conversation", None),
        )

    def pytest_keyboard_interrupt(self, excinfo: pytest.ExceptionInfo[BaseException]) -> None:
        if excinfo.type is KeyboardInterrupt:
            number = self._config.stash.get(ENDED_BY, None)
            self._ending = f"was stopped by {number.name if number else 'Ctrl-C'}"
            self._refresh()  # SIGKILL may follow before all is cleared away
        elif excinfo.errisinstance(pytest.exit.Exception):
            self._ending = f"was stopped ({excinfo.value})"

    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> Generator[None]:
        ending = self._ending or CUT_SHORT.get(exitstatus, "")
        total = session.testscollected
        if (missing := total - len(self._scenarios) - len(self._others)) > 0:
            ending = f"{ending or 'stopped early'}: {missing} of {total} tests did not run"
        stop = [f"The run {ending}."] if ending else []
        # With a failure or an error of its own, junit.xml is red already.
        with folder.no_collecting():
            with self._junit.finishing([] if session.testsfailed else stop):
                yield
            if shard := self._config.stash.get(SHARD, None):
                shard.exit_code = int(session.exitstatus)
            folder.write(self._place, self._results(stop), self.plan.documents)

    @pytest.hookimpl(trylast=True)
    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        if self._scenarios:
            terminalreporter.write_line(f"report: {shown(self._place / folder.PAGE)}")

    def _refresh(self) -> None:
        began = time.monotonic()
        folder.refresh(self._place, self._results([UNFINISHED], unfinished=True))
        now = time.monotonic()
        self._refresh_at = now + max(REFRESH_SECONDS, (now - began) / REFRESH_SHARE)

    def _results(self, ending: list[str], *, unfinished: bool = False) -> Results:
        config = self._config
        results = Results(
            format=FORMAT,
            version=VERSION,
            crew=config.getoption("crew", ""),
            platform=f"{platform.system()} {platform.machine()}",
            started=self._started,
            seconds=round(time.time() - self._started, 3),
            stopped=bool(ending) and not unfinished,
            unfinished=unfinished,
            command=command_of(config),
            options=options_of(config),
            tested=list(self._tested),
            scenarios=sorted(self._scenarios.values(), key=lambda s: (s.path, s.own_line, s.label)),
            not_run=[
                msgspec.structs.replace(planned, message=UNDER_WAY if name in self._begun else "")
                for name, planned in self.plan.scenarios.items()
                if name not in self._scenarios
            ],
            left_out=self.plan.left_out,
            other_tests=dict(Counter(self._others.values())),
            problems=[*dict.fromkeys(self._problems), *ending],
            mutation=config.stash.get(MUTATION, None),
            shard=config.stash.get(SHARD, None),
            sources=self.plan.sources,
        )
        return masked(results, config.stash[SECRETS])


def _shorten(steps: list[Step]) -> None:
    for step in steps:
        step.seconds = round(step.seconds, 4)
        step.error = clipped(step.error, LONGEST_MESSAGE) if step.error else None
        _shorten(step.steps)


def _message(report: pytest.TestReport | pytest.CollectReport) -> str:
    if isinstance(report.longrepr, tuple):
        return report.longrepr[2].removeprefix("Skipped: ")
    return clipped(getattr(report, "wasxfail", "") or report.longreprtext, LONGEST_MESSAGE)


def _unplanned(report: pytest.TestReport) -> Scenario | None:
    """All that is known of a scenario whose worker died before it had sent the plan."""
    path, _, label = report.nodeid.partition("::")
    if path.endswith(".feature") and report.when not in ("setup", "call", "teardown"):
        return Scenario(label, label, Path(path).stem, path, 1, "failed", 0.0)
    return None
