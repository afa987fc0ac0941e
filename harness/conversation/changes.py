"""Whether conversations have changed between two runs of them, as far as the counts can say."""

from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

import msgspec

from .rates import Rate, differing
from .transcript import ConversationResult, pass_rates

# Together, the chance that a comparison calls anything changed when nothing has.
SCENARIOS_RISK = 0.04
CHECKS_RISK = 0.01

Direction = Literal["better", "worse", ""]


class Counts(msgspec.Struct):
    """What is compared of one scenario."""

    runs: Rate
    #: By label, since lines move.
    checks: dict[str, Rate]

    @classmethod
    def of(cls, result: ConversationResult) -> "Counts":
        checks, seen = {}, Counter[str]()
        for check in pass_rates(result.runs):  # 0.1.0 did not store how often each was reached
            seen[check.label] += 1
            name = f"{check.label} ({seen[check.label]})" if seen[check.label] > 1 else check.label
            checks[name] = Rate(check.passes, check.reached, result.rate.stopped_early)
        return cls(result.rate, checks)


class Shift(NamedTuple):
    before: Rate
    after: Rate
    direction: Direction


class Change(NamedTuple):
    runs: Shift
    checks: dict[str, Shift]

    @property
    def direction(self) -> Direction:
        """That of its own rate, or else of a check, the worse first."""
        of_checks = [shift.direction for shift in self.checks.values()]
        return self.runs.direction or max(of_checks, key=["", "better", "worse"].index, default="")


def changes(pairs: Sequence[tuple[Counts, Counts]]) -> list[Change]:
    """They are judged together, since among many rates some always move by chance."""
    checks = [
        {name: (rate, b.checks[name]) for name, rate in a.checks.items() if name in b.checks}
        for a, b in pairs
    ]
    runs_differ = differing([(a.runs, b.runs) for a, b in pairs], SCENARIOS_RISK)
    check_differs = differing([pair for each in checks for pair in each.values()], CHECKS_RISK)
    found = []
    for (a, b), own in zip(pairs, checks, strict=True):
        changed = runs_differ(a.runs, b.runs)
        # Once the alarm is raised, its checks only say where to look.
        differs = differing(list(own.values()), SCENARIOS_RISK) if changed else check_differs
        shifts = {name: _shift(*pair, differs(*pair)) for name, pair in own.items()}
        found.append(Change(_shift(a.runs, b.runs, changed), shifts))
    return found


def _shift(before: Rate, after: Rate, differs: bool) -> Shift:
    if not differs:
        return Shift(before, after, "")
    return Shift(before, after, "better" if after.share > before.share else "worse")
