"""Pass rates: how far each can be trusted, and whether two of them differ by more than chance."""

import math
from collections.abc import Callable, Sequence
from functools import cache
from itertools import accumulate, count
from statistics import NormalDist
from typing import NamedTuple

CONFIDENCE = 0.95


class Rate(NamedTuple):
    passes: int
    runs: int
    #: How many runs there were depended on how they went.
    stopped_early: bool = False

    @property
    def share(self) -> float:
        return self.passes / self.runs

    @property
    def interval(self) -> tuple[float, float]:
        """Clopper and Pearson's. It contains the exact interval for runs that were stopped at a
        set number of passes or failures, so it holds for those as well."""
        return _least(self.passes, self.runs), 1 - _least(self.runs - self.passes, self.runs)

    @property
    def estimate(self) -> str:
        """As in `70% (50 to 86%)`. The interval is rounded outwards."""
        low, high = self.interval
        return f"{round(100 * self.share)}% ({math.floor(100 * low)} to {math.ceil(100 * high)}%)"

    def __str__(self) -> str:
        return f"{self.passes}/{self.runs}, {self.estimate}" if self.runs else "never reached"


@cache
def _least(passes: int, runs: int) -> float:
    """The lowest true rate at which this many passes or more would be no surprise."""
    ways = [(k, math.log(math.comb(runs, k))) for k in range(passes, runs + 1)]
    low, high = 0.0, 1.0
    for _ in range(30):
        rate = (low + high) / 2
        passing, failing = math.log(rate), math.log1p(-rate)
        chance = sum(math.exp(way + k * passing + (runs - k) * failing) for k, way in ways)
        low, high = (rate, high) if chance < (1 - CONFIDENCE) / 2 else (low, rate)
    return low


class _Test(NamedTuple):
    p_value: float
    #: The lowest that any split of the same passes between the two sides could have given.
    lowest: float


@cache
def _fisher(a: Rate, b: Rate) -> _Test:
    """Fisher's exact test, two-sided. It counts half of the split that was seen (mid-p), which
    misses fewer changes, except after an early stop, where that would raise false alarms."""
    passes = a.passes + b.passes
    splits = range(max(0, passes - b.runs), min(a.runs, passes) + 1)
    ways = [math.comb(a.runs, k) * math.comb(b.runs, passes - k) for k in splits]
    total = sum(ways)
    halves = 2 if a.stopped_early or b.stopped_early else 1
    p_values = [
        (2 * min(up_to - way, total - up_to) + halves * way) / total
        for way, up_to in zip(ways, accumulate(ways), strict=True)
    ]
    return _Test(p_values[splits.index(a.passes)], min(p_values))


def differing(pairs: Sequence[tuple[Rate, Rate]], risk: float) -> Callable[[Rate, Rate], bool]:
    """The test for each of these pairs, at that risk of any false alarm among them all.

    The risk is shared only among pairs that could show a change (Tarone's method), so steady
    scenarios do not hide a change in another.
    """
    lowest = [_fisher(*pair).lowest for pair in pairs]
    shares = next(n for n in count(1) if sum(each < risk / n for each in lowest) <= n)
    return lambda a, b: _fisher(a, b).p_value < risk / shares


def fell_together(pairs: Sequence[tuple[Rate, Rate]], risk: float) -> bool:
    """Whether the second rates are lower on the whole, by Mantel and Haenszel's test.

    Those that stopped early are left out: each leans a little, and that would add up.
    """
    whole = [(a, b) for a, b in pairs if not (a.stopped_early or b.stopped_early)]
    lost = variance = 0.0
    for a, b in whole:
        runs = a.runs + b.runs
        share = (a.passes + b.passes) / runs
        lost += share * b.runs - b.passes
        variance += a.runs * b.runs * share * (1 - share) / (runs - 1)
    return len(whole) > 1 and lost - 0.5 > NormalDist().inv_cdf(1 - risk) * math.sqrt(variance)
