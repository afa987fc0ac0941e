"""Real shards, from two folders and by both commands, and the one report that is made of them."""

import json
import re
import shutil
import sys
from xml.etree import ElementTree

import pytest
from crewspec.machines import fingerprints
from crewspec.report import compare, messages

SLOW = "features/greetings.feature::Slow"
SECRET = "hunter2-hunter2"
SECRETIVE = f"""
    Feature: Secrets
      Scenario Outline: Signs in
        When I run "greet <password>"
        Then the output contains "hello"

        Examples:
          | password |
          | {SECRET} |

      @unwanted
      Scenario: Sets it
        Given the variable "DB_PASSWORD" is "{SECRET}"
        When I run "greet"
        Then the output contains "hello"
    """


@pytest.fixture(scope="module")
def shards(tmp_path_factory, new_project):
    """Seven tests in three shards. The record gives the first shard one test that takes long."""
    root = tmp_path_factory.mktemp("machines")
    one, other = new_project(root / "one"), new_project(root / "deep" / "other")
    seconds = {SLOW: 60, "features/greetings.feature::Plain": 0.1}
    seconds |= {f"features/greetings.feature::By name[{name}]": 0.1 for name in ("Bo", "Cy")}
    record = {"format": "crewspec-durations", "version": 1, "seconds": seconds}
    for project in (one, other):
        project.write("crewspec-durations.json", json.dumps(record))
        project.write("features/secrets.feature", SECRETIVE)
    selection = ["features", "-m", "not unwanted"]
    assert "shard 1/3: 1 of 7 tests, 60.0 s by" in one.shard("1/3", *selection).stdout
    assert one.shard("2/3", *selection, "-n", "1").returncode == 0
    plain = [sys.executable, "-m", "pytest", "-p", "crewspec.plugin", *selection]
    done = other.command(*plain, "--shard", "3/3", "--report-dir", one.path / "shards" / "3")
    assert done.returncode == 0
    return one.path / "shards"


@pytest.fixture
def gathered(project, shards):
    return shutil.copytree(shards, project.path / "shards")


def verdicts(project):
    """Whether each format takes the run for a success."""
    reports = project.path / "reports"
    suite = ElementTree.parse(reports / "junit.xml").getroot()[0]
    end = json.loads((reports / "cucumber.ndjson").read_text().splitlines()[-1])
    features = json.loads((reports / "cucumber.json").read_text())
    elements = [element for feature in features for element in feature["elements"]]
    parts = [part for each in elements for part in each["steps"] + each.get("after", [])]
    return {
        "page": '<h1 class="passed">' in (reports / "index.html").read_text(),
        "results": "problems" not in project.results(),
        "junit": suite.get("errors") == suite.get("failures") == "0",
        "messages": end["testRunFinished"]["success"],
        "cucumber": all(part["result"]["status"] == "passed" for part in parts),
    }


def test_every_test_is_in_every_report_once(project, gathered, merged):
    code, said = merged()
    assert code == 0
    assert "Greetings    5/5" in said
    assert "passed: 7 passed" in said
    assert all(verdicts(project).values())
    run, reports = project.results(), project.path / "reports"
    assert [each["label"] for each in project.results("shards/1")["scenarios"]] == ["Slow"]
    assert len({each["label"] for each in run["scenarios"]}) == len(run["scenarios"]) == 6
    assert (run["otherTests"], run["leftOut"]) == ({"passed": 1}, 1)
    assert "6 of 6 scenarios passed<" in (reports / "index.html").read_text()
    assert (reports / "cucumber.ndjson").read_text().count('{"testCaseFinished"') == 6
    ids = re.findall(r'"id":"([^"]+)"', (reports / "cucumber.ndjson").read_text())
    assert len(ids) == len(set(ids))
    assert run["command"] == "crewspec run features -m 'not unwanted'"
    [suite] = ElementTree.parse(reports / "junit.xml").getroot()
    assert len({case.get("name") for case in suite}) == int(suite.get("tests")) == 7
    assert compare.main(["shards/2", "reports"]) == 0


def test_a_feature_is_parsed_again_only_if_it_was_masked(shards):
    found = [messages.documents_in(file) for file in shards.glob("*/cucumber.ndjson")]
    assert {each["feature"]["name"] for texts in found for each in texts.values()} == {"Greetings"}


def test_a_missing_shard_is_named_in_place_of_the_last_green_report(project, gathered, merged):
    merged()
    shutil.copytree("reports", "before")
    shutil.rmtree("shards/1")
    code, said = merged()
    assert code == 1
    assert not any(verdicts(project).values())
    files = ["index.html", "results.json", "junit.xml", "cucumber.ndjson", "cucumber.json"]
    for text in [said, *((project.path / "reports" / name).read_text() for name in files)]:
        assert "Shard 1/3 is missing, with 1 of the 7 tests." in text
    assert "Incomplete: 5 of 5" in (project.path / "reports" / "index.html").read_text()
    assert compare.main(["before", "reports"]) == 1


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        ("cp -r shards/2 shards/again", "Shard 2/3 is given 2 times: shards/2, shards/again."),
        ("mkdir shards/new; cp -r shards/2 shards/new", "2 times: shards/2, shards/new/2."),
        ("rm -r shards", "shards holds no shard's reports."),
        ("echo { > shards/2/results.json", "shards/2/results.json is damaged"),
        ("rm shards/2/junit.xml", "has no junit.xml that can be read"),
        ("cp shards/1/junit.xml shards/2", "has a junit.xml of another run"),
        ("cp -r reports shards/all", "shards/all is not a shard"),
    ],
)
def test_folders_that_are_not_the_whole_run_fail_it(project, gathered, merged, damage, words):
    merged()
    project.command("sh", "-c", damage)
    code, said = merged()
    assert code == 1
    assert words in said
    assert not any(verdicts(project).values())


def test_a_merge_does_not_replace_a_shard_and_may_go_above_them(project, gathered, merged):
    code, said = merged("shards", "--report-dir", "shards/1")
    assert (code, project.results("shards/1")["shard"]["number"]) == (2, 1)
    assert "holds a shard, which the merge would replace" in said
    assert [merged("shards", "--report-dir", "shards")[0] for _ in range(2)] == [0, 0]


def test_in_ci_the_shards_have_to_be_of_this_run(gathered, merged, monkeypatch):
    monkeypatch.setenv("GITHUB_RUN_ID", "81")
    code, said = merged()
    assert code == 1
    assert "shards/3 (shard 3/3) is stale: it is of no named build, and this is build 81" in said


def test_secrets_stay_masked_also_in_the_record(project, gathered, merged, monkeypatch):
    monkeypatch.setenv("ONLY_HERE_TOKEN", "Signs in")
    said = merged("shards", "--record-durations")[1]
    record = project.path / "crewspec-durations.json"
    assert {SLOW, "features/test_unit.py::test_sum"} < set(
        json.loads(record.read_text())["seconds"]
    )
    texts = [said, record.read_text(), *(f.read_text() for f in project.path.glob("reports/*.*"))]
    assert not [text for text in texts if SECRET in text or "Signs in" in text]


def test_an_empty_shard_passes_and_a_failed_one_fails_the_merge(project, merged):
    project.write("bin/greet", "#!/bin/sh\necho goodbye\n")
    assert project.shard("1/2", "-k", "Plain").returncode == 1
    assert project.shard("2/2", "-k", "Plain").returncode == 0
    code, said = merged()
    assert (code, "problems" in project.results()) == (1, False)
    assert "FAILED features/greetings.feature::Plain" in said


def test_a_checkout_changes_with_an_edit_or_a_new_feature_but_not_with_the_durations(tmp_path):
    record, seen = tmp_path / "durations.json", []
    for name in (record.name, "program"):
        (tmp_path / name).write_text("1")
    committing = ("-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-m", "Start")
    for command in (("init",), ("add", "."), committing):
        fingerprints.git(tmp_path, *command)
    for name in (record.name, "program", "new.feature"):
        (tmp_path / name).write_text("2")
        seen.append(fingerprints.of_checkout(tmp_path, but_for=record)[1])
    assert seen[0] == ""
    assert len(set(seen)) == 3
