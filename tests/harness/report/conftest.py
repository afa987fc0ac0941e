import itertools
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from crewspec.report.page import render
from crewspec.report.results import FORMAT, VERSION, Results, Scenario, Step
from playwright.sync_api import expect, sync_playwright

expect.set_options(timeout=30_000)

MIXED = '''\
@mine
Feature: Mixed <i>fortunes</i>

  @MIX-01
  Scenario: A task is delivered
    Given a cloned repo "alpha"
    And the setting "workspace.environment.UNNAMED" is "for nobody"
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

  Scenario Outline: No ID, café <name>
    Given a file "~/<name>" with "text"
    Then "~/<name>" exists

    Examples:
      | name |
      | one  |
      | two  |

    @skip
    Examples: Later
      | name  |
      | three |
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
    crew = Path(sys.executable).with_name("crew")
    (folder / "my crew").symlink_to(crew)
    options = ["-n", "2", "--report-dir", "out/today", "--crew", "'./my crew'"]
    done = subprocess.run(
        [sys.executable, "-m", "crewspec.cli", "run", ".", *options],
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
        facts = {"crew": crew, "platform": "Linux x86_64", "started": 0, "seconds": 1}
        return Results(format=FORMAT, version=VERSION, scenarios=scenarios, **facts)

    return results


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium") or pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def visit(browser):
    """Opens a file, offline. Any error in the page, or request for another file, fails the test."""
    context = browser.new_context(offline=True, permissions=["clipboard-read", "clipboard-write"])
    page = context.new_page()
    errors, requested, opened = [], set(), set()
    page.on("pageerror", lambda error: errors.append(error))
    page.on("console", lambda message: errors.append(message.text))
    page.on("request", lambda request: requested.add(request.url))

    def open_(path, fragment=""):
        opened.add(path.as_uri())
        page.goto(path.as_uri() + fragment)
        return page

    yield open_
    context.close()
    assert not errors
    assert requested == opened


@pytest.fixture
def page(visit, mixed_reports):
    return visit(mixed_reports / "index.html")


@pytest.fixture
def page_of(visit, tmp_path):
    numbers = itertools.count()

    def show(results, fragment=""):
        path = tmp_path / f"{next(numbers)}.html"
        path.write_text(render(results), "utf-8")
        return visit(path, fragment)

    return show
