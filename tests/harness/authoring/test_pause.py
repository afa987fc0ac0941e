"""`crewspec run --pause`, on a terminal."""

import sys

import pexpect
import pytest

FEATURE = """
    Feature: Mine
      Scenario: Not this one
        When I run "false"
        Then the output mentions "nothing"
      Scenario: This one
        Given the variable "WORD" is "early"
        When I run "echo $WORD > note"
        And I run "cat note"
        Then the output mentions "early" and "late"
    """


@pytest.fixture(autouse=True)
def _project(author):
    author.write("crewspec.yaml", "packs: [cli]")
    author.write("my.feature", FEATURE)


def test_the_shell_is_in_the_world_and_the_scenario_goes_on_after_it(author):
    arguments = ["-m", "crewspec.cli", "run", "--color=no", "--pause", "my.feature:8"]
    with pexpect.spawn(
        sys.executable, arguments, cwd=author.path, encoding="utf-8", timeout=60
    ) as run:
        run.expect_exact('Paused before my.feature:8: And I run "cat note"')
        run.expect_exact("(world) $ ")
        run.sendintr()  # which is the shell's to deal with
        run.expect_exact("(world) $ ")
        run.sendline('test "$(cat note)" = "$WORD" && echo late >> note; exit')
        run.expect_exact("1 passed, 1 deselected")
        run.expect(pexpect.EOF)
    assert run.exitstatus == 0


def test_a_line_with_no_step_is_refused(author):
    result = author.crewspec("run", "--pause", "5")
    assert (result.returncode, "no selected scenario has a step there" in result.stdout) == (4, 1)
