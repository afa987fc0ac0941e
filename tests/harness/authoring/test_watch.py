"""`crewspec run --watch`, as a user runs it."""

import os
import re
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from crewspec.authoring.changes import Changes

FEATURE = """
    Feature: Mine
      Scenario: Starts
        When I try to run "tool"
        Then it succeeds
      Scenario: Greets
        When I run "tool"
        Then the output mentions "hello"
    """


def next_round(watch):
    lines = []
    for line in watch.stdout:
        if line.startswith("Waiting for a change"):
            return "".join(lines)
        lines.append(line)
    pytest.fail("it ended:\n" + "".join(lines))


def test_it_runs_again_when_the_program_or_a_feature_changes_and_then_rests(
    author, tmp_path_factory
):
    tool = tmp_path_factory.mktemp("elsewhere") / "tool.sh"
    tool.write_text("echo goodbye")
    author.write("crewspec.yaml", f"packs: [cli]\nprograms: {{tool: sh {tool}}}")
    author.write("my.feature", FEATURE)
    with author.start("run", "-f", "-v", "--junitxml=out.xml") as watch:
        try:
            assert "1 failed, 1 passed" in next_round(watch)
            tool.write_text("echo hello")
            second = next_round(watch)
            author.write("my.feature", FEATURE.replace("Starts", "Begins"))
            third = next_round(watch)
        finally:
            os.killpg(watch.pid, signal.SIGINT)
    assert re.findall(r"Changed: (.*)", second + third) == [str(tool), "my.feature"]
    assert re.findall(r"::(\w+) PASSED", second + third) == ["Greets", "Starts", "Begins", "Greets"]
    assert watch.returncode == 130


def test_what_a_run_writes_does_not_keep_it_running(tmp_path):
    subprocess.run(["git", "init", "-q", tmp_path], check=True)
    (tmp_path / ".gitignore").write_text("*.o\n")
    changes = Changes([tmp_path])

    def run_that_writes(*names):
        started = time.time_ns()
        for name in names:
            (tmp_path / name).write_text("x")
        found = changes.during_run({"written": {tmp_path / "junit.xml"}}, started)
        return [sorted(Path(path).name for path in paths) for paths in found]

    assert run_that_writes("junit.xml", "main.o", ".cache", "main.c") == [["main.c"], []]
    assert run_that_writes("app.log") == [["app.log"], []]
    assert run_that_writes("app.log", "a.feature") == [["a.feature"], ["app.log"]]
    assert run_that_writes("app.log") == [[], []]
    (tmp_path / "app.log").write_text("its last words")
    (tmp_path / "main.c").write_text("an edit")
    assert changes.wait() == {tmp_path / "main.c"}


def test_a_wrong_command_line_ends_it(author):
    assert author.crewspec("run", "--watch", "--no-such-option").returncode == 4
    assert "use one at a time" in author.crewspec("run", "--watch", "--update").stdout
    plain = [sys.executable, "-m", "pytest", "-p", "crewspec.plugin", "-f"]
    refusal = subprocess.run(plain, cwd=author.path, capture_output=True, text=True, timeout=60)
    assert "use `crewspec run --watch`" in refusal.stderr
