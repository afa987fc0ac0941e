from itertools import count

import pytest
from crewspec.crew.schemas import ContractViolation
from crewspec.world.polling import CONFIRMATIONS, Expect, Mismatch


def test_returns_the_first_observation_that_holds():
    assert Expect(30).eventually("three", count().__next__, lambda seen: seen >= 3) == 3


def test_a_failure_says_what_was_expected_what_was_seen_and_how_long_it_waited():
    with pytest.raises(
        Mismatch, match=r"expected: the state: 'paused'\nseen: +running\nwaited: +\d"
    ):
        Expect(0.02).equal("the state", lambda: "running", "paused")


def test_does_not_wait_for_what_nothing_could_bring_about():
    with pytest.raises(Mismatch, match="nothing is running"):
        Expect(3600, anything_running=lambda: False).eventually("a record", lambda: None)


def test_looks_once_more_after_the_last_process_has_ended():
    asked = []
    expect = Expect(3600, anything_running=lambda: bool(asked.append("nothing")))
    assert expect.eventually("its last act", lambda: len(asked) == CONFIRMATIONS)


def test_a_process_that_was_missed_once_is_still_waited_for():
    answers = [True, False, True, False]
    assert Expect(3600, anything_running=answers.pop).eventually("the end", lambda: not answers)


def test_a_broken_contract_is_not_waited_out():
    def observe():
        raise ContractViolation("torn")

    with pytest.raises(ContractViolation):
        Expect(3600).eventually("a record", observe)


def test_true_is_not_one():
    with pytest.raises(Mismatch):
        Expect(0).includes("the record", lambda: {"version": 1}, {"version": True})


SEEN = {"state": "running", "artifacts": [{"kind": "pr", "locator": "x"}]}


@pytest.mark.parametrize("wanted", [{}, {"artifacts": [{"kind": "pr"}]}, {"outcome": None}])
def test_includes_ignores_other_keys(wanted):
    Expect(0).includes("the record", lambda: SEEN, wanted)


@pytest.mark.parametrize(
    ("wanted", "difference"),
    [
        ({"artifacts": [{"kind": "file"}]}, "root['artifacts'][0]['kind']"),
        ({"artifacts": []}, "root['artifacts'][0]"),
        ({"artifacts": [{}, {}]}, "root['artifacts'][1]"),
        ({"state": None}, "root['state']"),
        ({"outcome": "failed"}, "root['outcome']"),
    ],
)
def test_includes_points_at_the_difference(wanted, difference):
    with pytest.raises(Mismatch) as failure:
        Expect(0).includes("the record", lambda: SEEN, wanted)
    assert difference in str(failure.value).partition("differs:")[2]


def test_a_subclass_of_list_differs_only_in_its_items():
    class Texts(list): ...

    with pytest.raises(Mismatch, match=r'Item root\[0\] \("claimed"\) removed'):
        Expect(0).equal("the events", list, Texts(["claimed"]))
