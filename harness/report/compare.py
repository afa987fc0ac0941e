"""`crewspec compare`: two runs, or two implementations, side by side."""

import argparse
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

import msgspec

from ..conversation.changes import TOO_FEW, Change, Counts, changes
from ..conversation.transcript import ConversationResult
from .results import NotResults, Results, Scenario, load, tally

UNUSABLE_INPUT = 2
UNCLEAR, NO_VERDICT = "unclear", "no verdict"
BAD = ("worse", TOO_FEW, NO_VERDICT)
KINDS = (*BAD, "better", UNCLEAR, "now skipped", "only in A", "only in B")


class Pair(NamedTuple):
    a: Scenario | None
    b: Scenario | None
    #: Of a conversation, which may end differently by chance.
    rates: Change | None = None

    @property
    def scenario(self) -> Scenario:
        either = self.a or self.b
        assert either
        return either

    @property
    def change(self) -> str:
        if not (self.a and self.b):
            return "only in A" if self.a else "only in B"
        if self.b.conversation and self.b.conversation.get("incomplete"):
            return NO_VERDICT
        if self.rates:
            return self.rates.verdict or ("" if self.a.status == self.b.status else UNCLEAR)
        if self.a.conversation and self.b.conversation and self.a.conversation.get("incomplete"):
            return UNCLEAR
        if self.a.status == self.b.status:
            return ""
        if self.b.status == "skipped":
            return "now skipped"
        return "better" if self.b.status == "passed" else "worse"


def paired(a: Results, b: Results) -> list[Pair]:
    """By ID, wherever its file is; without one, by feature and name."""
    alike: dict[tuple[str, str], tuple[list[Scenario], list[Scenario]]] = {}
    for side, run in enumerate((a, b)):
        for each in run.scenarios:
            alike.setdefault((each.id or each.feature, each.label), ([], []))[side].append(each)
    return _with_rates([pair for sides in alike.values() for pair in _paired_by_file(*sides)])


def _with_rates(pairs: list[Pair]) -> list[Pair]:
    counted = {
        number: (a, b)
        for number, pair in enumerate(pairs)
        if (a := _counts(pair.a)) and (b := _counts(pair.b))
    }
    rates = dict(zip(counted, changes(list(counted.values())), strict=True))
    return [pair._replace(rates=rates.get(number)) for number, pair in enumerate(pairs)]


def _counts(scenario: Scenario | None) -> Counts | None:
    """Only if its runs are what decided its status."""
    if not (scenario and scenario.conversation):
        return None
    try:
        result = msgspec.convert(scenario.conversation, ConversationResult)
    except msgspec.ValidationError as error:
        raise NotResults(f'the conversation of "{scenario.label}" is damaged ({error})') from None
    by_its_runs = scenario.status == ("passed" if result.passed else "failed")
    return Counts.of(result) if by_its_runs and not result.incomplete else None


def _paired_by_file(in_a: list[Scenario], in_b: list[Scenario]) -> list[Pair]:
    """Of those that are named alike. The ones whose files have moved are taken in order."""
    a, b = ({each.path: each for each in side} for side in (in_a, in_b))
    stayed = [Pair(a.pop(path), b.pop(path)) for path in list(a) if path in b]
    return stayed + [Pair(*moved) for moved in zip_longest(a.values(), b.values())]


def duration(seconds: float) -> str:
    if seconds < 1:
        return f"{seconds * 1000:.0f} ms"
    if seconds < 60:
        return f"{seconds:.1f} s"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s"


def _side(scenario: Scenario | None) -> str:
    if not scenario:
        return f"{'-':<18}"
    took = "" if scenario.status == "skipped" else duration(scenario.seconds)
    return f"{scenario.status:<8}{took:>7}".ljust(18)


def _heading(letter: str, run: Results) -> list[str]:
    counts = ", ".join(f"{count} {status}" for status, count in tally(run.scenarios).most_common())
    problems = [f"   {line}" for problem in run.problems for line in problem.splitlines()]
    tested = ", ".join(each.name if each.kind == "agent" else each.command for each in run.tested)
    return [f"{letter}  {tested or run.crew or run.command}: {counts or 'no scenarios'}", *problems]


def _shared_titles(pairs: list[Pair]) -> set[str]:
    """Those of features that only their files tell apart."""
    names = Counter((pair.scenario.feature, pair.scenario.label) for pair in pairs)
    return {feature for (feature, _), count in names.items() if count > 1}


def _rows(pairs: list[Pair], shared_titles: set[str]) -> list[str]:
    features: dict[str, list[str]] = {}
    for pair in pairs:
        scenario = pair.scenario
        title = f"{scenario.label}  {scenario.name}" if scenario.id else scenario.label
        file = f" ({scenario.path})" if scenario.feature in shared_titles else ""
        rows = features.setdefault(scenario.feature + file, [])
        rows.append(f"  {_side(pair.a)}{_side(pair.b)}{pair.change:<13}{title}")
        if pair.rates:
            rows += _rate_rows(pair.rates)
            continue
        for letter, side in (("A", pair.a), ("B", pair.b)):
            if side and side.conversation:
                rows.append(f"{'':<53}{letter}: {side.conversation.get('summary')}")
            elif pair.change and side and (step := side.failed_step):
                rows.append(f"{'':<53}{letter} fails at: {step.keyword} {step.text}")
    columns = f"  {'A':<18}{'B':<18}{'':<13}"
    return [line for feature, rows in features.items() for line in ("", columns + feature, *rows)]


def _rate_rows(rates: Change) -> list[str]:
    return [
        f"    A {shift.before!s:<26}B {shift.after!s:<26}{shift.direction:<8}{name}"
        for name, shift in [("whole runs", rates.runs), *rates.checks.items()]
    ]


def _summary(pairs: list[Pair]) -> list[str]:
    counts = Counter(pair.change or "the same" for pair in pairs)
    lines = [", ".join(f"{counts[kind]} {kind}" for kind in (*KINDS, "the same") if counts[kind])]
    if counts[TOO_FEW]:
        lines.append(
            "Too few runs: it looks worse. To be sure, use --all-runs or a higher --repeat."
        )
    if counts[UNCLEAR]:
        lines.append("Unclear: the counts cannot tell it from chance. Try a higher --repeat.")
    sides = [side for p in pairs if p.rates for side in (p.rates.runs.before, p.rates.runs.after)]
    if any(side.stopped_early for side in sides):
        lines.append("Some conversations stopped once settled. --all-runs shows smaller changes.")
    both = [(a, b) for a, b, _ in pairs if a and b and a.status == b.status == "passed"]
    if both:
        in_a, in_b = (duration(sum(s.seconds for s in side)) for side in zip(*both, strict=True))
        lines.append(f"The {len(both)} that both pass took {in_a} in A and {in_b} in B.")
    return lines


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec compare",
        description="Put two runs side by side. Exits 1 if a scenario is worse in B than in A, "
        "or is missing, has no verdict or has too few runs because B stopped early.",
        epilog="example: crewspec compare before/results.json reports/results.json",
    )
    for name in "AB":
        parser.add_argument(name, type=Path, help="a results.json, or the folder that holds it")
    parser.add_argument("--changed", action="store_true", help="leave out what is the same")
    args = parser.parse_args(argv)
    try:
        a, b = load(args.A), load(args.B)
        pairs = paired(a, b)
    except NotResults as error:
        parser.exit(UNUSABLE_INPUT, f"{parser.prog}: {error}\n")
    rows = _rows([pair for pair in pairs if pair.change or not args.changed], _shared_titles(pairs))
    for line in [*_heading("A", a), *_heading("B", b), *rows, "", *_summary(pairs)]:
        print("".join(letter if letter.isprintable() else " " for letter in line))
    # A scenario that B left out by choice is no worse; one that it could not get to is.
    bad = (*BAD, "only in A") if b.problems else BAD
    return int(any(pair.change in bad for pair in pairs))
