"""`crewspec compare`: two runs, or two implementations, side by side."""

import argparse
from collections import Counter
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from .results import NotResults, Results, Scenario, load, tally

UNUSABLE_INPUT = 2


class Pair(NamedTuple):
    a: Scenario | None
    b: Scenario | None

    @property
    def scenario(self) -> Scenario:
        either = self.a or self.b
        assert either
        return either

    @property
    def change(self) -> str:
        if not (self.a and self.b):
            return "only in A" if self.a else "only in B"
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
    return [pair for sides in alike.values() for pair in _paired_by_file(*sides)]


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
        for letter, side in zip("AB", pair, strict=True):
            if pair.change and side and (step := side.failed_step):
                rows.append(f"{'':<53}{letter} fails at: {step.keyword} {step.text}")
    columns = f"  {'A':<18}{'B':<18}{'':<13}"
    return [line for feature, rows in features.items() for line in ("", columns + feature, *rows)]


def _summary(pairs: list[Pair]) -> list[str]:
    changes = [pair.change or "the same" for pair in pairs]
    kinds = ("worse", "better", "now skipped", "only in A", "only in B", "the same")
    lines = [", ".join(f"{changes.count(kind)} {kind}" for kind in kinds if kind in changes)]
    both = [(a, b) for a, b in pairs if a and b and a.status == b.status == "passed"]
    if both:
        in_a, in_b = (duration(sum(s.seconds for s in side)) for side in zip(*both, strict=True))
        lines.append(f"The {len(both)} that both pass took {in_a} in A and {in_b} in B.")
    return lines


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec compare",
        description="Put two runs side by side. Exits 1 if a scenario is worse in B than in A, "
        "or is missing because B stopped early.",
        epilog="example: crewspec compare before/results.json reports/results.json",
    )
    for name in "AB":
        parser.add_argument(name, type=Path, help="a results.json, or the folder that holds it")
    parser.add_argument("--changed", action="store_true", help="leave out what is the same")
    args = parser.parse_args(argv)
    try:
        a, b = load(args.A), load(args.B)
    except NotResults as error:
        parser.exit(UNUSABLE_INPUT, f"{parser.prog}: {error}\n")
    pairs = paired(a, b)
    rows = _rows([pair for pair in pairs if pair.change or not args.changed], _shared_titles(pairs))
    for line in [*_heading("A", a), *_heading("B", b), *rows, "", *_summary(pairs)]:
        print("".join(letter if letter.isprintable() else " " for letter in line))
    # A scenario that B left out by choice is no worse; one that it could not get to is.
    bad = ("worse", "only in A") if b.problems else ("worse",)
    return int(any(pair.change in bad for pair in pairs))
