"""Dealing tests out, and the record that it goes by."""

import codecs
import random
from collections import Counter

import pytest
from crewspec.machines import durations
from crewspec.machines.fingerprints import portable
from crewspec.machines.split import deal, weights_of
from crewspec.report.results import ShardTest
from crewspec.workers import is_remote


@pytest.mark.parametrize("seed", range(5))
def test_shards_differ_by_no_more_than_the_last_test_that_one_got(seed):
    chance = random.Random(seed)
    weights = [round(chance.paretovariate(1.2) * 10) for _ in range(300)]
    total = chance.randint(2, 9)
    shards = deal(weights, [None] * 300, total)
    dealt = [[w for w, s in zip(weights, shards, strict=True) if s == n + 1] for n in range(total)]
    assert sum(map(len, dealt)) == 300
    assert all(sum(each) - min(each) <= min(map(sum, dealt)) for each in dealt)


def test_a_new_test_counts_as_an_average_one_and_with_no_record_all_count_alike():
    assert weights_of(["a", "b", "new"], {"a": 3, "b": 0, "gone": 900}) == [3000, 1, 1500]
    assert Counter(deal(weights_of("abcdefg", {}), [None] * 7, 3)) == {1: 3, 2: 2, 3: 2}


def test_a_group_stays_together():
    assert deal([1, 1, 1, 1], ["db", None, "db", None], 2) == [1, 2, 1, 2]
    assert deal([1, 1, 1, 1], ["db", "db", None, None], 2) == [1, 1, 2, 2]


def test_recording_keeps_the_time_of_what_failed_or_did_not_run(tmp_path):
    file = tmp_path / "durations.json"
    durations.record(file, [ShardTest(name, 0, 1.0) for name in "abcd"])
    file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))
    tests = [ShardTest("a", 0, 2.0), ShardTest("b", 1, 20.0, failed=True), ShardTest("c", 2)]
    assert durations.record(file, tests) == 1
    assert durations.read(file) == {"a": 2, "b": 1, "c": 1, "d": 1}


@pytest.mark.parametrize("seconds", ['{"a": -1}', '{"a": NaN}', '{"a": 1e999}', "<<<<<<< HEAD"])
def test_a_damaged_record_is_refused(tmp_path, seconds):
    file = tmp_path / "durations.json"
    file.write_text(f'{{"format": "crewspec-durations", "version": 1, "seconds": {seconds}}}')
    with pytest.raises(durations.BadRecord, match="delete it and record them again") as refusal:
        durations.read(file)
    assert ("merge conflict" in str(refusal.value)) == ("<" in seconds)


def test_only_paths_into_the_project_are_made_relative():
    text = "--crew='node /w/app/a.js' /w/app /w/apple /x/w/app/b"
    assert portable(text, "/w/app") == "--crew='node ./a.js' . /w/apple /x/w/app/b"


def test_a_worker_in_another_folder_counts_as_remote():
    assert all(map(is_remote, ["ssh=a", "2*ssh=a//python=b", "popen//chdir=a", "popen//via=a"]))
    assert not any(map(is_remote, ["popen", "3*popen//python=b", "execmodel=a//popen"]))
