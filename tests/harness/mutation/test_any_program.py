"""`crewspec mutate` on a program that it knows nothing about."""

import re

from crewspec.report.results import load

FEATURE = """
    Feature: Counting
      Scenario: Blunt
        Given I run "echo setting the scene > a.txt"
        When I try to run "wc -w a.txt"
        Then the output is not empty
      Scenario: Sharp
        When I try to run "wc missing"
        Then it fails with exit code 1
        And the error output contains "missing"
    """


def standings(author):
    return {each.name: each.standing() for each in load(author.path / "reports").mutation.saboteurs}


def test_with_no_set_up_it_names_the_scenarios_that_did_not_notice(author):
    author.write("wc.feature", FEATURE)
    result = author.crewspec("mutate", "--patience", "30")
    assert {name: list(by_id.values()) for name, by_id in standings(author).items()} == {
        "fails-on-success": ["survived", "spared"],
        "hides-failure": ["spared", "caught"],
        "changes-exit-code": ["spared", "caught"],
        "blanks-output": ["caught", "spared"],
        "garbles-output": ["survived", "spared"],
        "blanks-errors": ["spared", "caught"],
        "swaps-streams": ["survived", "caught"],
    }
    missed = "did not notice fails-on-success, garbles-output, swaps-streams"
    assert f"wc.feature:2  Blunt\n    {missed}\n" in result.stdout
    assert "no scenario noticed garbles-output" in result.stdout
    assert result.returncode == 1


def test_a_named_program_is_broken_wherever_it_is_called_and_no_other_is(author):
    author.write("crewspec.yaml", "packs: [cli]\nprograms: {count: wc -l}")
    author.write(
        "count.feature",
        """
        Feature: Counting
          Scenario: In a pipe
            When I run "seq 3 | count | cat"
            Then the output contains "3"
          Scenario: Without it
            When I run "seq 3"
            Then the output contains "3"
        """,
    )
    result = author.crewspec("mutate", "--only", "garbles-output", "--only", "hides-failure")
    assert standings(author) == {
        "garbles-output": {"count.feature:2": "caught", "count.feature:5": "spared"}
    }
    assert result.returncode == 0
    said = result.stdout + author.crewspec("mutate", "--list").stdout
    assert not re.search(r"\bcrew\b", said)
