"""What is kept of a conversation scenario. Stored as JSON, and read by the HTML report."""

from collections import Counter
from typing import Literal

import msgspec

from .rates import Rate
from .turns import Command, Turn, Usage

FORMAT_VERSION = 1
MODEL_LABELLED = "model-labelled"

Role = Literal["judge", "user"]
Source = Literal["agent", "command", "clean-up", "set-up", "step"] | Role


class CheckResult(msgspec.Struct, tag="check"):
    """How one check fared in one run.

    `error` means that the check itself raised one, and `skipped` that its condition was not met.
    """

    line: int
    label: str
    status: Literal["passed", "failed", "error", "not reached", "skipped"]
    found: str = ""
    #: Whether a model gave the verdict. `found` is then its reason.
    model_labelled: bool = False


class Decision(msgspec.Struct, tag="condition"):
    """Whether the steps that depend on a condition were taken."""

    line: int
    label: str
    met: bool
    found: str = ""
    model_labelled: bool = False


class Aside(msgspec.Struct, tag="aside"):
    """A question to the judge, or to the agent that plays the user."""

    line: int
    role: Role
    agent: str
    said: str
    answer: str = ""
    seconds: float = 0.0
    usage: Usage = msgspec.field(default_factory=Usage)


class RunProblem(msgspec.Struct, tag="problem"):
    """Something that failed a run and is not a check."""

    line: int
    source: Source
    message: str
    output: str = ""


Event = Turn | Command | CheckResult | Decision | Aside | RunProblem


class Run(msgspec.Struct):
    number: int
    outcome: Literal["passed", "failed", "broke down"]
    seconds: float
    usage: Usage
    events: list[Event]
    #: What `run_id` and the world's names stood for.
    names: dict[str, str] = {}

    @classmethod
    def of(cls, number: int, seconds: float, events: list[Event]) -> "Run":
        usage = Usage.total(event.usage for event in events if isinstance(event, Turn | Aside))
        run = cls(number, "passed", round(seconds, 3), usage, events)
        if any(isinstance(event, RunProblem) for event in events):
            run.outcome = "broke down"
        elif any(verdict.status not in ("passed", "skipped") for verdict in run.verdicts):
            run.outcome = "failed"
        return run

    @property
    def verdicts(self) -> list[CheckResult]:
        return [event for event in self.events if isinstance(event, CheckResult)]

    @property
    def asides(self) -> list[Aside]:
        return [event for event in self.events if isinstance(event, Aside)]


class PassRate(msgspec.Struct):
    line: int
    label: str
    passes: int
    #: In how many runs it was made. One that was not reached has neither passed nor failed.
    reached: int = 0
    #: The rate and its interval, in words.
    estimate: str = ""


def pass_rates(runs: list[Run]) -> list[PassRate]:
    checks: dict[tuple[int, str, int], PassRate] = {}
    for run in runs:
        seen = Counter[tuple[int, str]]()  # a step made of steps may hold one check twice
        for verdict in run.verdicts:
            place = (verdict.line, verdict.label)
            seen[place] += 1
            check = checks.setdefault((*place, seen[place]), PassRate(*place, 0))
            check.passes += verdict.status == "passed"
            check.reached += verdict.status in ("passed", "failed", "error")
    for check in checks.values():
        check.estimate = Rate(check.passes, check.reached).estimate if check.reached else ""
    return list(checks.values())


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
    #: How many runs were asked for. 0.1.0 always made them all, and left this out.
    planned: int = 0
    #: Why it has no verdict, such as a budget that was spent. It has then not passed.
    incomplete: str = ""
    #: `Script.set_up`, and whether the agent reports its calls. Rescoring needs both.
    set_up: list[str] = []
    has_calls: bool = False
    #: The transcript that was judged, if no agent was run.
    rescored_from: str = ""

    @classmethod
    def of(
        cls, agent: str, needed: int, runs: list[Run], planned: int = 0, incomplete: str = ""
    ) -> "ConversationResult":
        passes = sum(run.outcome == "passed" for run in runs)
        result = cls(
            version=FORMAT_VERSION,
            agent=agent,
            passed=passes >= needed and not incomplete,
            summary="",
            passes=passes,
            needed=needed,
            usage=Usage.total(run.usage for run in runs),
            checks=pass_rates(runs),
            runs=runs,
            planned=planned or len(runs),
            incomplete=incomplete,
        )
        result.summary = result._in_words()
        if any(event.role == "judge" for run in runs for event in run.asides):
            result.summary += f", {MODEL_LABELLED}"
        return result

    @property
    def rate(self) -> Rate:
        return Rate(self.passes, len(self.runs), len(self.runs) < self.planned)

    def _in_words(self) -> str:
        rate = self.rate
        needs = f"{self.needed} of {self.planned}" if rate.stopped_early else str(self.needed)
        counts = f"{rate.passes}/{rate.runs} runs passed (needs {needs})"
        if self.incomplete:
            return f"no verdict: {self.incomplete}; {counts}"
        if self.planned == 1:
            return counts
        return f"{counts}, rate {rate.estimate}" + ", stopped once settled" * rate.stopped_early
