"""What is kept of a conversation scenario. Stored as JSON, and read by the HTML report."""

from typing import Literal

import msgspec

from .turns import Command, Turn, Usage

FORMAT_VERSION = 1


class CheckResult(msgspec.Struct, tag="check"):
    """How one check fared in one run. `error` means that the check itself raised one."""

    line: int
    label: str
    status: Literal["passed", "failed", "error", "not reached"]
    found: str = ""


class RunProblem(msgspec.Struct, tag="problem"):
    """Something that failed a run and is not a check."""

    line: int
    source: Literal["agent", "command", "clean-up", "set-up"]
    message: str
    output: str = ""


Event = Turn | Command | CheckResult | RunProblem


class Run(msgspec.Struct):
    number: int
    outcome: Literal["passed", "failed", "broke down"]
    seconds: float
    usage: Usage
    events: list[Event]

    @classmethod
    def of(cls, number: int, seconds: float, events: list[Event]) -> "Run":
        usage = Usage.total(event.usage for event in events if isinstance(event, Turn))
        run = cls(number, "passed", round(seconds, 3), usage, events)
        if any(isinstance(event, RunProblem) for event in events):
            run.outcome = "broke down"
        elif any(verdict.status != "passed" for verdict in run.verdicts):
            run.outcome = "failed"
        return run

    @property
    def verdicts(self) -> list[CheckResult]:
        return [event for event in self.events if isinstance(event, CheckResult)]


class PassRate(msgspec.Struct):
    line: int
    label: str
    passes: int


class ConversationResult(msgspec.Struct):
    version: int
    agent: str
    passed: bool
    summary: str
    passes: int
    needed: int
    usage: Usage
    checks: list[PassRate]
    runs: list[Run]

    @classmethod
    def of(cls, agent: str, needed: int, runs: list[Run]) -> "ConversationResult":
        passes = sum(run.outcome == "passed" for run in runs)
        # Every run has a verdict for every check, in the same order.
        checks = [
            PassRate(each[0].line, each[0].label, sum(one.status == "passed" for one in each))
            for each in zip(*(run.verdicts for run in runs), strict=True)
        ]
        return cls(
            version=FORMAT_VERSION,
            agent=agent,
            passed=passes >= needed,
            summary=f"{passes}/{len(runs)} runs passed (needs {needed})",
            passes=passes,
            needed=needed,
            usage=Usage.total(run.usage for run in runs),
            checks=checks,
            runs=runs,
        )
