"""The packaged steps fail when they should, and say why. The scenarios are in the files beside
this one, which are not named .feature so that nothing else runs them."""

import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from crewspec.crew.plugin import why_no_sandbox

HERE = Path(__file__).parent
needs_sandbox = pytest.mark.skipif(why_no_sandbox() is not None, reason="no sandbox runner")


def failures_of(author, text):
    """By scenario; None for one that passed."""
    author.write("my.feature", text)
    output = author.crewspec("run", ".", "--wait", "5", "--junitxml=results.xml").stdout
    cases = ElementTree.parse(author.path / "results.xml").iter("testcase")
    found = {case.get("name"): case.findtext("*") for case in cases}
    assert "my.feature" not in found, output
    return found


@pytest.mark.parametrize(
    "table", [pytest.param("", marks=needs_sandbox), "texts-", "acts-", "http-"]
)
def test_each_wrong_scenario_fails_for_its_reason(author, table):
    text = (HERE / f"{table}wrong.gherkin").read_text()
    reasons = {name: why for why, name in re.findall(r"# (.*)\n(?:.*@.*\n)? *Scenario: (.*)", text)}
    failures = failures_of(author, text)
    assert failures.keys() == reasons.keys()
    assert {name: seen for name, seen in failures.items() if reasons[name] not in str(seen)} == {}


@pytest.mark.parametrize("table", [pytest.param("", marks=needs_sandbox), "texts-", "http-"])
def test_each_right_scenario_passes(author, table):
    text = (HERE / f"{table}right.gherkin").read_text()
    assert list(failures_of(author, text).values()) == [None] * text.count("Scenario:")


@needs_sandbox
def test_a_control_cannot_change_the_machine_and_its_failure_marks_its_step(author):
    precious = author.write("precious.txt", "mine")
    [failure] = failures_of(
        author,
        f'''
        Feature: f
          @sandbox
          Scenario: s
            Given "TASK-1" has been dispatched
            Then the agent of "TASK-1" cannot:
              """yaml
              - run: rm {precious}
              """
            And "TASK-1" is running
        ''',
    ).values()
    assert precious.exists()
    assert "Read-only file system" in failure
    assert '>>    5  Then the agent of "TASK-1" cannot:' in failure


def test_steps_of_the_authors_own_are_held_to_the_same(author):
    author.write(
        "steps/mine.py",
        """
        from crewspec.steps import given, then

        @then("{left:d} equals {right:d}")
        def equals(left, right):
            return left == right

        @given('my task "{task}"')
        def my_task(world, task):
            world.source().add([{"id": task, "title": "Mine"}])
        """,
    )
    script = 'Given my task "T-1"\nAnd the agent of "{}" will:\n"""\n- wait\n"""\nThen 1 equals 1'
    failures = failures_of(
        author,
        "Feature: f\nScenario: false\nThen 1 equals 2\n"
        f"Scenario: known\n{script.format('T-1')}\nScenario: unknown\n{script.format('T-2')}",
    )
    assert "equals returned False" in failures["false"]
    assert failures["known"] is None
    assert "T-2 in the backlog" in failures["unknown"]
