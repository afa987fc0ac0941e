"""Wherever a secret comes from, it is in no file of the report, and not on the terminal."""

import json
import sys
from pathlib import Path

import pytest
from crewspec import fakes
from crewspec.report.results import load

# Every secret has "hush" in it, and nothing else has.
FEATURE = r"""
    Feature: Leaks
      Scenario: A program prints them
        Given the variable "STEP_PASSWORD" is "hush<&>\"é"
        And the variable "DSN" is "db://hush-named"
        And the setting "workspace.environment.SETTING_KEY" is hush-setting
        And a token from the vault
        When I run crew with "start"
        And the variable "VAULT_TOKEN" is unset
        Then the output mentions "nothing of the kind"

      @skip
      Scenario Outline: It does not run
        Given the variable "ROW_SECRET" is "<type>"
        Then "~/dev" exists
        Examples:
          | type     | a**b |
          | hush-row | c    |

      Scenario: It is not selected
        Given a file "~/.env" with "A=b\nFILE_TOKEN=hush-file"
        Then "~/.env" exists

      Scenario: An agent's shell prints them
        Given a conversation with "bot"
        When I say "Count it"
        And I run "echo $CONFIG_KEY $INHERITED_TOKEN plain" beside the agent
        Then the shell output contains "nothing of the kind"
    """
PROGRAM = """
    import html, json, os, urllib.parse
    for name in ("STEP_PASSWORD", "DSN", "VAULT_TOKEN", "OPTION_KEY"):
        for form in (str, json.dumps, html.escape, urllib.parse.quote):
            print(name, form(os.environ[name]))
    """
STEPS = """
    from pytest_bdd import given

    @given("a token from the vault")
    def vault(world):
        world.env["VAULT_TOKEN"] = "tluav-hsuh"[::-1]
    """


def test_no_report_holds_a_secret(author, monkeypatch):
    monkeypatch.setenv("INHERITED_TOKEN", "hush-inherited")
    bot = f"{sys.executable} {Path(fakes.__file__).with_name('repl.py')}"
    agent = {"driver": "repl", "command": bot, "environment": {"CONFIG_KEY": "hush-config"}}
    author.write("specs/crewspec.yaml", json.dumps({"secrets": ["DSN"], "agents": {"bot": agent}}))
    author.write("specs/leaks.feature", FEATURE)
    author.write("program.py", PROGRAM)
    author.write("conftest.py", STEPS)
    crew = f"env OPTION_KEY=hush-option {sys.executable} program.py"
    options = ["-k", "not selected", "-n", "1", "--crew", crew, "--junitxml=reports/own.xml"]
    output = author.crewspec("run", "specs/leaks.feature", *options).stdout
    assert "2 failed, 1 skipped" in output
    assert "VAULT_TOKEN ***" in output
    assert "hush" not in output

    files = [path for path in (author.path / "reports").rglob("*") if path.is_file()]
    assert len(files) == 8
    assert [path.name for path in files if "hush" in path.read_text()] == []
    printed, _, talked = load(author.path / "reports").scenarios
    assert 'STEP_PASSWORD ***\nSTEP_PASSWORD "***"\n' in printed.timeline[0].detail
    assert "*** *** plain" in talked.message


def test_settings_that_cannot_be_read_stop_the_run(author):
    author.write("crewspec.yaml", "secret: [DSN]")
    done = author.crewspec("run", ".")
    assert done.returncode == pytest.ExitCode.USAGE_ERROR
    assert 'crewspec.yaml: unknown key "secret"; did you mean "secrets"?' in done.stdout
