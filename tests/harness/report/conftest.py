import os
import subprocess
import sys

import pytest
from crewspec.report.results import FORMAT, VERSION, Results, Scenario, Step

MIXED = '''\
@mine
Feature: Mixed <i>fortunes</i>

  @MIX-01
  Scenario: A task is delivered
    Given a cloned repo "alpha"
    And the setting "workspace.environment.API_TOKEN" is "hush-hush"
    And the backlog:
      | id     | title                                               | repos |
      | TASK-1 | </script><img src=x onerror=document.body.remove()> | alpha |
    When the orchestrator ticks
    And the agent of "TASK-1" does:
      """yaml
      - done: delivered
      """
    Then "TASK-1" is complete as "delivered"

  @MIX-02 @wrong
  Scenario: A check <b>fails</b>
    Given "TASK-1" has been dispatched with "alpha"
    When the agent of "TASK-1" does:
      """yaml
      - write: {alpha/draft.md: unfinished}
      - say: Pondering <u>deeply</u>
      - run: echo not json >> "${STATE}/groundcrew.jsonl"
      """
    Then "TASK-1" has no record
    And "TASK-1" is running

  @MIX-03 @skip
  Scenario: It is skipped
    When the orchestrator ticks
    Then it succeeds

  @MIX-04
  Scenario: Clearing up goes wrong
    Given a trap for the end
    Then the trap is set

  Scenario Outline: No ID, café
    Given a file "~/<name>" with "text"
    Then "~/<name>" exists

    Examples:
      | name |
      | one  |
      | two  |
'''
STEPS = """\
import pytest
from pytest_bdd import given, then

@given("a trap for the end", target_fixture="trap")
def _trap(request):
    request.addfinalizer(lambda: pytest.fail("the trap sprang"))
    return "set"

@then("the trap is set")
def _is_set(trap):
    assert trap == "set"
"""


@pytest.fixture(scope="session")
def mixed_reports(tmp_path_factory):
    """The reports of one real run under xdist, with every way in which a scenario can end."""
    folder = tmp_path_factory.mktemp("mixed")
    (folder / "mixed.feature").write_text(MIXED, "utf-8")
    (folder / "conftest.py").write_text(STEPS)
    (folder / "test_unit.py").write_text("def test_sum():\n    assert 1 + 1 == 2\n")
    done = subprocess.run(
        [sys.executable, "-m", "crewspec.cli", "run", ".", "-n", "2", "--report-dir", "out/today"],
        cwd=folder,
        env={name: value for name, value in os.environ.items() if "PYTEST" not in name},
        capture_output=True,
        text=True,
    )
    assert "report: out/today/index.html" in done.stdout, done.stdout + done.stderr
    return folder / "out" / "today"


@pytest.fixture
def results_of():
    """Results in which each ID has the status that it is mapped to."""

    def scenario(id, status):
        steps = [Step("Then", f"{id} holds", 3, status)]
        feature = id.partition("-")[0].title()
        path = f"{feature}.feature"
        return Scenario(id, f"Name of {id}", feature, path, 2, status, 0.5, id, steps=steps)

    def results(statuses, crew="crew"):
        scenarios = [scenario(id, status) for id, status in statuses.items()]
        return Results(FORMAT, VERSION, crew, "Linux x86_64", 0, 1, scenarios)

    return results
