import pytest
from crewspec.mutation.saboteurs import Saboteur
from crewspec.mutation.verdicts import ScenarioRun, conclude, judge

LIAR = Saboteur("Truth", caught_by=["A-1"], spares=["A-2"])
PATIENCE = 2


@pytest.mark.parametrize(
    ("id", "plain", "sabotaged", "verdict"),
    [
        ("A-1", "passed", "failed", "caught"),
        ("A-1", "passed", "passed", "survived"),
        ("A-1", "failed", "failed", "inconclusive"),
        ("A-1", "passed", "error", "inconclusive"),
        ("A-1", "skipped", "skipped", "skipped"),
        ("A-2", "passed", "passed", "spared"),
        ("A-2", "passed", "failed", "broke"),
        ("A-3", "passed", "failed", "caught"),
        ("A-3", "passed", "passed", "spared"),
    ],
)
def test_verdicts(id, plain, sabotaged, verdict):
    run = ScenarioRun(id, "liar", sabotaged, [0.1])
    assert judge(run, ScenarioRun(id, None, plain, [0.1]), LIAR, PATIENCE).verdict == verdict


@pytest.mark.parametrize(("usual", "verdict"), [(0.1, "caught"), (1.5, "inconclusive")])
def test_a_time_out_is_a_catch_only_if_the_step_is_usually_quick(usual, verdict):
    plain, run = (
        ScenarioRun("A-1", None, "passed", [9, usual, 9]),
        ScenarioRun("A-1", "liar", "failed", [9, 2.1]),
    )
    assert judge(run, plain, LIAR, PATIENCE).verdict == verdict


def test_catching_a_saboteur_that_breaks_its_control_proves_nothing():
    runs = [ScenarioRun(id, None, "passed", [0]) for id in ("A-1", "A-2")]
    runs += [ScenarioRun(id, "liar", "failed", [0], "Then so") for id in ("A-1", "A-2")]
    assert conclude(runs, {"liar": LIAR}, PATIENCE, whole=True).gaps == [
        "liar should spare A-2, which failed at: Then so",
        "A-1 catches no saboteur that leaves the rest of the program working",
        "A-2 catches no saboteur that leaves the rest of the program working",
    ]


def test_an_outline_has_caught_nothing_if_one_row_let_the_saboteur_by():
    rows = [ScenarioRun("A-1", "liar", outcome, [0.1]) for outcome in ("failed", "passed")]
    runs = [ScenarioRun("A-1", None, "passed", [0.1]), *rows]
    mutation = conclude(runs, {"liar": LIAR}, PATIENCE, whole=False)
    assert mutation.saboteurs[0].standing() == {"A-1": "survived"}
    assert mutation.caught == []


def test_an_id_that_never_ran_is_a_gap():
    runs = [ScenarioRun("A-1", None, "passed", [0]), ScenarioRun("A-1", "liar", "failed", [0])]
    gaps = conclude(runs, {"liar": LIAR}, PATIENCE, whole=False).gaps
    assert gaps == ["liar names A-2, which did not run"]
