"""`crewspec mutate`, as a user runs it."""

import pytest
from crewspec.report.results import load

FEATURE = """
    Feature: Mine
      @MINE-01
      Scenario: A sharp check
        When I try to add the repo "alpha"
        Then it fails with exit code 3
      @MINE-02
      Scenario: A blunt check
        When I try to add the repo "alpha"
        Then it fails
    """


def verdicts(author):
    saboteurs = load(author.path / "reports").mutation.saboteurs
    return {each.name: {trial.id: trial.verdict for trial in each.trials} for each in saboteurs}


def test_a_packaged_saboteur_is_caught_under_xdist(author):
    result = author.crewspec("mutate", "--only", "multi-08", "-n", "2")
    assert result.returncode == 0, result.stdout
    assert verdicts(author) == {"blurs-exit-code-3": {"MULTI-05": "spared", "MULTI-08": "caught"}}
    assert {each.status for each in load(author.path / "reports").scenarios} == {"passed"}


def test_only_a_narrow_saboteur_that_works_counts(author):
    author.write("mine.feature", FEATURE)
    author.write(
        "mine.yaml",
        """
        narrow: {breaks: Exit 3, caught-by: [MINE-01], spares: [MINE-02], exit: {3: 1}}
        unseen: {breaks: Exit 3, caught-by: [MINE-02], spares: [MINE-01], output: {a: b}}
        blanket: {breaks: All, caught-by: [MINE-01], spares: [MINE-02], instead: "true"}
        crashes: {breaks: All, caught-by: [MINE-01], spares: [MINE-02], env: {"A=B": c}}
        """,
    )
    result = author.crewspec("mutate", "--saboteurs", "mine.yaml", "mine.feature")
    assert result.returncode == 1
    assert verdicts(author) == {
        "narrow": {"MINE-01": "caught", "MINE-02": "spared"},
        "unseen": {"MINE-01": "spared", "MINE-02": "survived"},
        "blanket": {"MINE-01": "caught", "MINE-02": "broke"},
        "crashes": {"MINE-01": "inconclusive", "MINE-02": "inconclusive"},
    }
    assert "unseen survived MINE-02" in result.stdout
    assert "MINE-02 catches no saboteur" in result.stdout
    assert "MINE-01 catches no saboteur" not in result.stdout


def test_a_crew_that_fails_anyway_proves_nothing(author):
    result = author.crewspec("mutate", "--only", "blurs-exit-code-3", "--crew", "false")
    assert result.returncode == 1
    assert "0 of 1 saboteurs caught" in result.stdout


def test_a_misspelt_name_gets_the_nearest(author):
    result = author.crewspec("mutate", "--only", "call-gh")
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert "did you mean calls-gh?" in result.stdout
