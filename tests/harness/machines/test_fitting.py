"""Which shards make up one whole run. Each case spoils the second of three."""

from pathlib import Path

import pytest
from crewspec.machines.fitting import Checkout, Part, fit
from crewspec.report.results import FORMAT, VERSION, Results, Shard, ShardTest, Split

NOON = 1_700_000_000


def three(build=""):
    def part(number):
        shard = Shard(number, 3, build, "c0ffee", programs={"bin/a": "1"}, exit_code=0)
        shard.split = Split("names", "texts", "weights", [1, 1, 1], 2)
        shard.tests = [ShardTest(f"test {number}", number - 1, 0.1)]
        times = {"started": NOON, "seconds": 5}
        run = Results(format=FORMAT, version=VERSION, platform="", scenarios=[], **times)
        return Part(Path(f"s{number}"), run, shard)

    return [part(1), part(2), part(3)]


def spoil(part, place, value):
    *path, name = place.split(".")
    for step in path:
        part = getattr(part, step)
    setattr(part, name, value)


def test_all_the_shards_in_any_order_are_the_whole():
    parts = three()
    assert fit(parts[::-1], "") == (parts, [])


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        ("shard.total", 4, "split in 4 for it, and not in 3"),
        ("shard.build", "7", "of build 7"),
        ("shard.commit", "decade", "on commit decade, and not on c0ffee"),
        ("shard.changes", "1", "other uncommitted changes"),
        ("shard.crewspec", "1", "another version of crewspec"),
        ("shard.options", "--repeat 1", "its options were `--repeat 1`"),
        ("shard.split.selection", "1", "a part of other tests"),
        ("shard.split.suite", "1", "the text of its features"),
        ("shard.split.durations", "1", "other durations"),
    ],
)
def test_the_odd_one_is_named_and_left_out_even_if_it_is_the_latest(place, value, words):
    parts = three()
    spoil(parts[1], place, value)
    parts[1].run.started += 1
    kept, [odd, missing] = fit(parts, "")
    assert kept == parts[::2]
    assert odd.startswith("s2 (shard 2/")
    assert words in odd
    assert missing == "Shard 2/3 is missing, with 1 of the 3 tests."


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        ("run.problems", ["The run was stopped."], "Shard 2/3: The run was stopped."),
        ("shard.split", None, "before it had chosen its tests"),
        ("shard.tests", [ShardTest("test 2", 1)], "1 of its 1 tests did not run"),
        ("shard.tests", [], "1 of the 3 tests ran in no shard"),
        ("shard.tests", [ShardTest("test 1", 0, 1), ShardTest("test 2", 1, 1)], "shard: test 1."),
        ("shard.exit_code", 1, "exited with 1 although no test failed"),
        ("run.started", NOON - 7205, "s2 (shard 2/3) is stale: it ended 2.0 hours before"),
        ("shard.programs", {"bin/a": "2"}, "s2 (shard 2/3) is stale: it tested another bin/a"),
    ],
)
def test_a_shard_that_fits_may_still_leave_the_run_incomplete(place, value, words):
    parts = three()
    spoil(parts[1], place, value)
    [problem] = fit(parts, "")[1]
    assert words in problem


def test_a_second_try_does_not_hide_the_failure_of_the_first():
    parts, again = three(), three()[1]
    parts[1].run.other_tests = {"failed": 1}
    again.run.started += 60
    assert fit([again, *parts], "") == (parts, ["Shard 2/3 is given 2 times: s2, s2."])


def test_the_shards_of_one_build_may_be_a_day_apart_and_each_build_the_program():
    parts = three(build="7")
    parts[1].run.started += 86_400
    parts[1].shard.programs, parts[1].shard.changes = {"bin/a": "2"}, "1"
    assert fit(parts, "7") == (parts, [])


def test_shards_that_agree_are_all_stale_in_another_build():
    kept, problems = fit(three(build="7"), "8")
    assert (kept, len(problems)) == ([], 3)
    assert problems[0] == "s1 (shard 1/3) is stale: it is of build 7, and this is build 8."


@pytest.mark.parametrize(
    ("here", "words"),
    [
        (Checkout("decade", "", {}), "and this checkout has decade"),
        (Checkout("c0ffee", "edited", {}), "other uncommitted changes than this checkout"),
        (Checkout("", "", {"bin/a": "2"}), "another bin/a than the one here"),
    ],
)
def test_only_a_named_build_can_be_merged_where_the_project_has_changed(here, words):
    assert words in fit(three(), "", here)[1][0]
    assert not fit(three(build="7"), "", here)[1]
    assert not fit(three(), "", Checkout("c0ffee", "", {"bin/a": "1"}))[1]
