"""`packs:` and `programs:`, and which features a bare run takes."""

import json
import os
import re

import pytest

GREETS = """
    Feature: Greeting
      Scenario: It greets
        When I run "greet you"
        Then the output mentions "hello you"
    """


@pytest.fixture
def project(author):
    author.write("crewspec.yaml", "packs: [cli]\nprograms: {greet: sh bin/greet.sh}")
    author.write("bin/greet.sh", "echo hello $1")
    author.write("spec/greet.feature", GREETS)
    return author


def test_one_suite_judges_two_implementations_and_never_speaks_of_crew(project):
    project.write("test_other.py", "def test_not_a_feature(): assert False")
    first = project.crewspec("run", "--report-dir", "a")
    assert (first.returncode, " 1 passed in " in first.stdout) == (0, True), first.stdout
    second = project.crewspec("run", "--program", "greet=echo bye", "--report-dir", "b", "-n", "1")
    assert " 1 failed in " in second.stdout
    assert json.loads((project.path / "b/results.json").read_text())["options"] == (
        "--program 'greet=echo bye'"
    )
    compared = project.crewspec("compare", "a", "b")
    assert compared.returncode == 1
    assert re.match(r"A .*sh bin/greet.sh: 1 passed\nB .*echo bye: 1 failed", compared.stdout)
    said = [first, second, compared, project.crewspec("steps"), project.crewspec("run", "-h")]
    reports = [path.read_text() for path in project.path.glob("b/*")]
    for text in [*(each.stdout for each in said), *reports]:
        assert not re.findall(r".{0,40}\bcrew\b.{0,40}", text.replace(str(project.path), ""))


def test_without_its_pack_nothing_of_crew_is_loaded_or_in_the_world(project):
    project.write("crewspec.yaml", "packs: [cli, http, conversation]")
    project.write("spec/greet.feature", "Feature: f\n@sandbx\nScenario: s\nThen it is bare")
    project.write(
        "steps/bare.py",
        """
        import sys
        from crewspec.steps import then

        @then("it is bare")
        def is_bare(world):
            assert not [name for name in sys.modules if name.startswith("crewspec.crew")]
            assert not [name for name in world.env if "CREW" in name]
            assert not [*world.bin.glob("*"), *world.home.glob(".config/*")]
        """,
    )
    result = project.crewspec("run")
    assert result.returncode == 0, result.stdout


@pytest.mark.parametrize(
    ("settings", "options", "message"),
    [
        ("packs: [clii]", [], 'unknown pack "clii"; did you mean "cli"?'),
        ("programs: {greet: ./nope}", [], "the program greet: there is no executable './nope'"),
        ("programs: {greet: echo}", ["--program", "gret=echo"], 'did you mean "greet"?'),
        ("programs: [greet]", ["--program", "echo"], "write NAME=COMMAND"),
    ],
)
def test_a_mistake_ends_the_run_at_once(project, settings, options, message):
    project.write("crewspec.yaml", settings)
    result = project.crewspec("run", *options)
    assert (result.returncode, message in result.stdout) == (4, True), result.stdout


def test_a_bare_run_takes_the_catalog_only_when_asked(author):
    author.write("features/mine.feature", "@core" + GREETS)
    assert " 1 test collected" in author.crewspec("run", "--co", "-m", "core").stdout
    assert "catalog/" in author.crewspec("run", "--co", "-q", "-m", "catalog and core").stdout


def test_with_no_settings_only_a_scenario_about_crew_gets_its_world(author, monkeypatch):
    greet = author.write("bin/greet", "#!/bin/sh\necho hello")
    greet.chmod(0o755)
    monkeypatch.setenv("PATH", f"{greet.parent}{os.pathsep}{os.environ['PATH']}")
    author.write("steps/a.feature", '@steps\nFeature: f\nScenario: I greet\nWhen I run "greet"')
    author.write("steps/b.py", "from crewspec.steps import given\ngiven('mine')(lambda: None)")
    sealed = 'When I try to run "greet"\nThen it fails with exit code 127\nAnd "dev" exists'
    author.write(
        "my.feature",
        f"""
        Feature: f
        Scenario: any program
        When I greet
        And I run "ls -A; printenv | grep -i -e _proxy -e _sandbox; echo screw"
        Then the output is "screw"
        Scenario: its name\nGiven the variable "GROUNDCREW_X" is "1"\n{sealed}
        Scenario: its step\nGiven the setting "orchestrator.maximumInProgress" is 1\n{sealed}
        Scenario: its folder\nGiven a folder "${{BASE}}/a"\n{sealed}
        Scenario: a step that may need it\nGiven mine\n{sealed}
        @core
        Scenario: its tag\n{sealed}
        """,
    )
    result = author.crewspec("run")
    assert " 6 passed in " in result.stdout, result.stdout


def test_a_fixture_that_every_scenario_uses_may_need_crews_world(author):
    fixture = "import pytest\n@pytest.fixture(autouse=True)\ndef each(world): world.source()"
    author.write("conftest.py", fixture)
    author.write("my.feature", 'Feature: f\nScenario: s\nThen "~" exists')
    assert " 1 passed in " in author.crewspec("run").stdout
