"""Intervals, and calling a change. The simulations are seeded."""

import random
from math import comb

import pytest
from crewspec.conversation.changes import Counts, changes
from crewspec.conversation.errors import Mistake
from crewspec.conversation.rates import Rate
from crewspec.conversation.tags import read_tags

COMPARISONS = 2000


def played(chance, rate, *, checks=1, planned=30, needed=None):
    """A bot with independent checks. With `needed`, it stops once its verdict is settled."""
    passes, runs, of_checks = 0, 0, [0] * checks
    each = rate ** (1 / checks)
    while runs < planned and not (
        needed and (passes >= needed or runs - passes > planned - needed)
    ):
        held = [chance.random() < each for _ in range(checks)]
        of_checks = [count + one for count, one in zip(of_checks, held, strict=True)]
        passes, runs = passes + all(held), runs + 1
    early = runs < planned
    by_label = {str(n): Rate(count, runs, early) for n, count in enumerate(of_checks)}
    return Counts(Rate(passes, runs, early), by_label)


def called(before, after, *, scenarios=1, times=COMPARISONS, **how):
    """What each of many comparisons called its scenarios."""
    chance = random.Random(19)
    for _ in range(times):
        pairs = [
            (played(chance, before, **how), played(chance, after, **how)) for _ in range(scenarios)
        ]
        yield {change.direction for change in changes(pairs)} - {""}


def share(outcomes):
    outcomes = list(outcomes)
    return sum(outcomes) / len(outcomes)


@pytest.mark.parametrize(
    "how",
    [
        {},
        {"planned": 6},
        {"needed": 21},
        {"checks": 8, "times": 1000},
        {"scenarios": 10, "checks": 3, "times": 300},
    ],
    ids=str,
)
def test_an_unchanged_bot_is_seldom_called_changed(how):
    assert share(map(bool, called(0.7, 0.7, **how))) < 0.05


@pytest.mark.parametrize("checks", [1, 4])
def test_a_drop_from_90_to_50_over_30_runs_is_nearly_always_caught(checks):
    assert share(each == {"worse"} for each in called(0.9, 0.5, checks=checks, times=1000)) > 0.9


def test_steady_scenarios_do_not_hide_a_change():
    steady = Counts(Rate(30, 30), {})
    dropped = (Counts(Rate(27, 30), {}), Counts(Rate(19, 30), {}))
    assert changes([dropped, *[(steady, steady)] * 50])[0].direction == "worse"


def test_a_check_can_change_in_a_scenario_that_never_passes():
    a = Counts(Rate(0, 10), {"polite": Rate(10, 10), "late": Rate(0, 0)})
    b = Counts(Rate(0, 10), {"polite": Rate(1, 10), "late": Rate(5, 5)})
    [change] = changes([(a, b)])
    assert (change.direction, change.checks["late"].direction) == ("worse", "")


@pytest.mark.parametrize(
    ("rate", "interval"),
    [(Rate(0, 10), (0, 0.3085)), (Rate(7, 10), (0.3475, 0.9333)), (Rate(1000, 1000), (0.9963, 1))],
)
def test_intervals_are_those_of_the_tables(rate, interval):
    assert rate.interval == pytest.approx(interval, abs=0.0001)


@pytest.mark.parametrize("needed", [1, 10, 16, 20])
def test_an_interval_holds_though_the_runs_stopped_once_settled(needed):
    fatal = 20 - needed + 1
    ends = [(needed, n, comb(needed + n - 1, n)) for n in range(fatal)]
    ends += [(n, fatal, comb(fatal + n - 1, n)) for n in range(needed)]
    for true in (n / 50 for n in range(1, 50)):
        covered = 0
        for passes, failures, ways in ends:
            low, high = Rate(passes, passes + failures).interval
            covered += ways * true**passes * (1 - true) ** failures * (low <= true <= high)
        assert covered >= 0.95


@pytest.mark.parametrize(
    ("tags", "option", "needed"),
    [
        ("repeat:6 min-passes:3", 20, 10),
        ("repeat:3 min-passes:2", 10, 7),
        ("repeat:3 min-passes:2", 1, 1),
        ("repeat:3", 20, 20),
        ("repeat:6 min-passes:80%", None, 5),
        ("min-passes:7%", 100, 7),
        ("min-passes:99.5%", 1000, 995),
    ],
)
def test_the_minimum_is_a_proportion_rounded_up(tags, option, needed):
    assert read_tags([tags.split()], option).min_passes == needed


@pytest.mark.parametrize(
    "tags",
    [
        "min-passes:0%",
        "min-passes:101%",
        "min-passes:%",
        "repeat:5%",
        "min-passes:1 min-passes:100%",
    ],
)
def test_bad_percentages(tags):
    with pytest.raises(Mistake):
        read_tags([tags.split()])
