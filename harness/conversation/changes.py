"""Whether conversations have changed between two runs of them, as far as the counts can say."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import msgspec

from .rates import Rate, differing, fell_together
from .transcript import ConversationResult, pass_rates

# Together, the chance that a comparison calls anything changed when nothing has.
SCENARIOS_RISK = 0.04
CHECKS_RISK = 0.01
#: Of saying that the scenarios fell as a whole, when they did not.
TOGETHER_RISK = 0.01
#: A scenario that failed has still worked, if its true rate is very likely above this.
MOSTLY = 0.5

Direction = Literal["better", "worse", ""]
#: Not shown to be worse, but only for want of runs. A gate must not let it through.
TOO_FEW = "too few runs"


class Counts(msgspec.Struct):
    """What is compared of one scenario."""

    runs: Rate
    #: By label, since lines move.
    checks: dict[str, Rate]
    passed: bool = False
    planned: int = 0

    @classmethod
    def of(cls, result: ConversationResult) -> "Counts":
        checks, seen = {}, Counter[str]()
        for check in pass_rates(result.runs):  # 0.1.0 did not store how often each was reached
            seen[check.label] += 1
            name = f"{check.label} ({seen[check.label]})" if seen[check.label] > 1 else check.label
            checks[name] = Rate(check.passes, check.reached, result.rate.stopped_early)
        return cls(result.rate, checks, result.passed, result.planned)

    @property
    def projected(self) -> Rate:
        """Had it made all its runs, and had they gone on as they began."""
        if not self.runs.stopped_early:
            return self.runs
        return Rate(round(self.runs.share * self.planned), self.planned)


class Shift(NamedTuple):
    before: Rate
    after: Rate
    direction: Direction


class Change(NamedTuple):
    runs: Shift
    checks: dict[str, Shift]
    in_doubt: bool

    @property
    def verdict(self) -> str:
        """The worst that can be said of its own rate or of any check's."""
        said = [shift.direction for shift in [self.runs, *self.checks.values()]]
        if "worse" in said:
            return "worse"
        if self.in_doubt:
            return TOO_FEW
        return "better" if "better" in said else ""


def changes(pairs: Sequence[tuple[Counts, Counts]]) -> list[Change]:
    """They are judged together, since among many rates some always move by chance."""
    checks = [
        {name: (rate, b.checks[name]) for name, rate in a.checks.items() if name in b.checks}
        for a, b in pairs
    ]
    runs_differ = differing([(a.runs, b.runs) for a, b in pairs], SCENARIOS_RISK)
    check_differs = differing([pair for each in checks for pair in each.values()], CHECKS_RISK)
    all_fell = fell_together([(a.runs, b.runs) for a, b in pairs], TOGETHER_RISK)
    found = []
    for (a, b), own in zip(pairs, checks, strict=True):
        changed = runs_differ(a.runs, b.runs)
        # Once the alarm is raised, its checks only say where to look.
        differs = differing(list(own.values()), SCENARIOS_RISK) if changed else check_differs
        shifts = {name: _shift(*pair, differs(*pair)) for name, pair in own.items()}
        in_doubt = _may_have_broken(a, b) or (all_fell and b.runs.share < a.runs.share)
        found.append(Change(_shift(a.runs, b.runs, changed), shifts, in_doubt))
    return found


def _may_have_broken(a: Counts, b: Counts) -> bool:
    """It worked, and now it fails: in every run, or so often that all its runs would show it."""
    if not b.runs.passes:
        return a.runs.passes > 0
    worked = a.passed or a.runs.interval[0] > MOSTLY
    if b.passed or not worked:
        return False
    pair = (a.projected, b.projected)
    would_differ = b.runs.stopped_early and differing([pair], SCENARIOS_RISK)(*pair)
    return would_differ and b.runs.share < a.runs.share


def _shift(before: Rate, after: Rate, differs: bool) -> Shift:
    if not differs:
        return Shift(before, after, "")
    return Shift(before, after, "better" if after.share > before.share else "worse")
