"""What a run writes, read as other programs would read it."""

import json
import os
import subprocess
from xml.etree import ElementTree

import pytest
from crewspec.report import folder
from crewspec.report.results import load

QUICK = """
    Feature: Quick
      @QUICK-01
      Scenario: Fails
        Then "~/nothing" exists
      @QUICK-02
      Scenario: Passes
        Then "~/dev" exists
    """


@pytest.fixture
def scenarios(mixed_reports):
    return {scenario.label: scenario for scenario in load(mixed_reports).scenarios}


def test_results_hold_every_scenario_with_its_true_status(mixed_reports, scenarios):
    assert {label: scenario.status for label, scenario in scenarios.items()} == {
        "MIX-01": "passed",
        "MIX-02": "failed",
        "MIX-03": "skipped",
        "MIX-04": "failed",
        "No ID, café <name>[one]": "passed",
        "No ID, café <name>[two]": "passed",
        "No ID, café <name>[three]": "skipped",
    }
    assert "the trap sprang" in scenarios["MIX-04"].message
    raw = json.loads((mixed_reports / "results.json").read_text())
    assert (raw["version"], raw["otherTests"]) == (1, {"passed": 1})


def test_junit_has_unit_tests_as_well_as_scenarios(mixed_reports):
    cases = ElementTree.parse(mixed_reports / "junit.xml").iter("testcase")
    endings = {case.get("name"): [child.tag for child in case] for case in cases}
    assert endings["test_sum"] == endings["MIX-01"] == []
    assert (endings["MIX-02"], endings["MIX-03"]) == (["failure"], ["skipped"])


def test_cucumber_json_has_true_step_statuses(mixed_reports):
    [feature] = json.loads((mixed_reports / "cucumber.json").read_text())
    passed, failed, skipped, spoilt, *rows = feature["elements"]

    def statuses(element):
        return [part["result"]["status"] for part in element["steps"] + element.get("after", [])]

    assert set(statuses(passed)) == {"passed"}
    assert statuses(failed) == ["passed", "passed", "failed", "skipped"]
    assert statuses(skipped) == ["skipped", "skipped"]
    assert statuses(spoilt) == ["passed", "passed", "failed"]
    assert "no record of TASK-1" in failed["steps"][2]["result"]["error_message"]
    assert passed["steps"][2]["rows"][0] == {"cells": ["id", "title", "repos"]}
    assert len({row["id"] for row in rows}) == 3


def test_cucumber_json_fills_in_rows_and_gives_tags_a_line(mixed_reports):
    [feature] = json.loads((mixed_reports / "cucumber.json").read_text())
    lines = ["", *(mixed_reports / "../../mixed.feature").read_text().splitlines()]
    for row, word in zip(feature["elements"][-3:], ("one", "two", "three"), strict=True):
        assert (row["name"], row["steps"][1]["name"]) == (
            f"No ID, café {word}",
            f'"~/{word}" exists',
        )
        assert lines[row["line"]].strip(" |") == word
    tags = [tag for part in (feature, *feature["elements"]) for tag in part["tags"]]
    assert [tag for tag in tags if tag["name"] not in lines[tag["line"]].split()] == []
    assert [tag["name"] for tag in feature["elements"][-1]["tags"]] == ["@mine", "@skip"]
    assert lines[feature["line"]].startswith("Feature:")


def test_the_timeline_merges_four_channels_in_order(scenarios):
    timeline = scenarios["MIX-01"].timeline
    wanted = [
        "crew start",
        "fixture list",
        "fixture update TASK-1 claimed",
        "fixture-task-1 starts",
        "fixture-task-1 done",
        "fixture update TASK-1 completed",
    ]
    assert [event.title for event in timeline if event.title in wanted] == wanted
    assert {event.channel for event in timeline} == {"crew", "source", "agent", "log"}


def test_a_listing_shows_what_was_listed(scenarios):
    listing = next(event for event in scenarios["MIX-01"].timeline if event.title == "fixture list")
    assert listing.result == "1 task"
    assert '"id": "TASK-1"' in listing.detail


def test_environments_stay_out_of_the_timeline(scenarios):
    assert not [event for event in scenarios["MIX-01"].timeline if "for nobody" in event.detail]


def test_only_a_failure_adds_records_git_state_and_screens(scenarios):
    def shown(kind):
        return "\n".join(each.text for each in scenarios["MIX-02"].evidence if each.kind == kind)

    assert '"state": "running"' in shown("record")
    assert "?? draft.md" in shown("git")
    assert "Pondering" in shown("screen")
    assert scenarios["MIX-01"].evidence == []


def test_a_log_line_that_is_not_json_is_shown_as_it_is(scenarios):
    assert [e.title for e in scenarios["MIX-02"].timeline if e.result == "malformed"] == [
        "not json"
    ]


def test_a_run_that_stops_early_says_so_and_honours_a_junit_path(author):
    author.write("quick.feature", QUICK)
    kept = author.write("reports/notes.txt", "mine")
    author.crewspec("run", ".", "-x", "--junitxml=elsewhere.xml")
    reports = author.path / "reports"
    assert load(reports).problems == ["The run stopped early: 1 of 2 tests did not run."]
    assert (reports / "junit.xml").read_text() == (author.path / "elsewhere.xml").read_text()
    assert kept.read_text() == "mine"
    subprocess.run(["git", "init", "--quiet"], cwd=author.path, check=True)
    status = ["git", "status", "--porcelain", "--untracked-files", "reports"]
    assert subprocess.check_output(status, cwd=author.path) == b"?? reports/notes.txt\n"


def test_a_file_that_cannot_be_collected_is_in_the_report(author):
    author.write("quick.feature", QUICK.replace("exists", "exsits"))
    author.crewspec("run", ".")
    assert "quick.feature:4" in load(author.path / "reports").problems[0]


def test_a_scenario_that_kills_its_worker_is_reported_as_failed(author):
    author.write("quick.feature", "Feature: F\n  Scenario: Dies\n    Then the worker dies")
    step = "import os, pytest_bdd\n@pytest_bdd.then('the worker dies')\ndef _(): os._exit(1)"
    author.write("conftest.py", step)
    author.crewspec("run", ".", "-n", "1")
    [scenario] = load(author.path / "reports").scenarios
    assert (scenario.label, scenario.line, scenario.status) == ("Dies", 2, "failed")


@pytest.mark.parametrize("name", ["reports/index.html", "reports/results.json", "reports"])
def test_what_is_not_ours_is_never_replaced(author, name):
    author.write("quick.feature", QUICK)
    theirs = author.write(name, "mine")
    result = author.crewspec("run", ".")
    assert result.returncode == pytest.ExitCode.USAGE_ERROR
    assert "--report-dir" in result.stdout
    assert theirs.read_text() == "mine"


def test_a_name_that_is_not_utf8_is_still_reported(results_of, tmp_path):
    results = results_of({os.fsdecode(b"CAF\xe9-1"): "failed"})
    folder.write(tmp_path, results)
    assert load(tmp_path) == results


def test_merely_collecting_writes_nothing(author):
    author.write("quick.feature", QUICK)
    assert author.crewspec("run", ".", "--collect-only").returncode == 0
    assert not (author.path / "reports").exists()
