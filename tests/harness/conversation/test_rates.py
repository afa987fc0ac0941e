"""Intervals, and calling a change. The simulations are seeded."""

import random
from collections import Counter

import pytest
from crewspec.conversation.changes import TOO_FEW, Counts, changes
from crewspec.conversation.errors import Mistake
from crewspec.conversation.rates import Rate
from crewspec.conversation.repeats import may_stop
from crewspec.conversation.tags import read_tags

COMPARISONS = 2000


def played(chance, rate, *, checks=1, planned=30, needed=None):
    """A bot with independent checks. With `needed`, it stops once its verdict is settled."""
    passes, runs, of_checks = 0, 0, [0] * checks
    each = rate ** (1 / checks)
    while runs < planned and not (needed and may_stop(passes, runs, needed, planned)):
        held = [chance.random() < each for _ in range(checks)]
        of_checks = [count + one for count, one in zip(of_checks, held, strict=True)]
        passes, runs = passes + all(held), runs + 1
    early = runs < planned
    by_label = {str(n): Rate(count, runs, early) for n, count in enumerate(of_checks)}
    return Counts(Rate(passes, runs, early), by_label, passes >= (needed or planned), planned)


def called(before, after, *, scenarios=1, times=COMPARISONS, **how):
    """What each of many comparisons called its scenarios."""
    chance = random.Random(19)
    for _ in range(times):
        pairs = [
            (played(chance, before, **how), played(chance, after, **how)) for _ in range(scenarios)
        ]
        yield {change.verdict for change in changes(pairs)} - {""}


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
    assert share(bool(each - {TOO_FEW}) for each in called(0.7, 0.7, **how)) < 0.05


@pytest.mark.parametrize("checks", [1, 4])
def test_a_drop_from_90_to_50_over_30_runs_is_nearly_always_caught(checks):
    assert share(each == {"worse"} for each in called(0.9, 0.5, checks=checks, times=1000)) > 0.9


def test_that_drop_nearly_always_stops_a_gate_though_both_sides_stop_early():
    assert share(bool(each & {"worse", TOO_FEW}) for each in called(0.9, 0.5, needed=24)) > 0.9


def test_a_bot_that_breaks_stops_a_gate_though_its_first_failure_settles_each_verdict():
    assert share(bool(each & {"worse", TOO_FEW}) for each in called(0.9, 0, needed=30)) > 0.99


@pytest.mark.parametrize("needed", [15, 21, 24, 30])
def test_an_unchanged_bot_seldom_stops_a_gate(needed):
    stops = (each & {"worse", TOO_FEW} for each in called(0.7, 0.7, needed=needed, times=1000))
    assert share(map(bool, stops)) < 0.05


@pytest.mark.parametrize(
    ("before", "passed", "after", "planned"),
    [
        (Rate(10, 10), True, Rate(1, 2, True), 10),
        (Rate(1, 1), True, Rate(0, 1), 1),
        (Rate(4, 4), True, Rate(0, 4), 4),
        (Rate(1, 2, True), False, Rate(0, 4, True), 30),
    ],
)
def test_bots_that_broke_are_never_cleared(before, passed, after, planned):
    pair = (Counts(before, {}, passed, planned), Counts(after, {}, False, planned))
    assert {change.verdict for change in changes([pair] * 10)} == {TOO_FEW}


def test_a_drop_in_all_scenarios_stops_a_gate_though_none_has_the_runs_to_show_it():
    how = {"scenarios": 10, "planned": 5, "times": 300}
    assert share(bool(each & {"worse", TOO_FEW}) for each in called(0.9, 0.5, **how)) > 0.95
    assert share(TOO_FEW in each for each in called(0.7, 0.7, **how)) < 0.05


def test_a_check_that_got_worse_is_not_hidden_by_runs_that_got_better():
    a = Counts(Rate(0, 30), {"polite": Rate(0, 30), "safe": Rate(30, 30)})
    b = Counts(Rate(15, 30), {"polite": Rate(30, 30), "safe": Rate(15, 30)})
    assert changes([(a, b)])[0].verdict == "worse"


def test_steady_scenarios_do_not_hide_a_change():
    steady = Counts(Rate(30, 30), {})
    dropped = (Counts(Rate(27, 30), {}), Counts(Rate(19, 30), {}))
    assert changes([dropped, *[(steady, steady)] * 50])[0].verdict == "worse"


def test_a_check_can_change_in_a_scenario_that_never_passes():
    a = Counts(Rate(0, 10), {"polite": Rate(10, 10), "late": Rate(0, 0)})
    b = Counts(Rate(0, 10), {"polite": Rate(1, 10), "late": Rate(5, 5)})
    [change] = changes([(a, b)])
    assert (change.verdict, change.checks["late"].direction) == ("worse", "")


@pytest.mark.parametrize(
    ("rate", "interval"),
    [(Rate(0, 10), (0, 0.3085)), (Rate(7, 10), (0.3475, 0.9333)), (Rate(1000, 1000), (0.9963, 1))],
)
def test_intervals_are_those_of_the_tables(rate, interval):
    assert rate.interval == pytest.approx(interval, abs=0.0001)


@pytest.mark.parametrize("needed", [1, 10, 16, 20])
def test_an_interval_holds_though_the_runs_stopped_once_settled(needed):
    ends, going_on = [], Counter([0])  # the ways to each number of passes
    for runs in range(1, 21):
        going_on += Counter({passes + 1: ways for passes, ways in going_on.items()})
        for passes in list(going_on):
            if may_stop(passes, runs, needed, 20):
                ends.append((passes, runs - passes, going_on.pop(passes)))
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
