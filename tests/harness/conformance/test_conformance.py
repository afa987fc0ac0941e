import json
import os
import re
import subprocess
import sys

import pytest
from crewspec.fakes.trackers import base, github, jira, linear

from groundcrew.setup import new_source


@pytest.fixture
def check(tmp_path):
    def run(*arguments, **variables):
        environment = {"PATH": os.environ["PATH"], "HOME": str(tmp_path), **variables}
        argv = [sys.executable, "-P", "-m", "crewspec.cli", "source", *map(str, arguments)]
        return subprocess.run(argv, env=environment, cwd=tmp_path, capture_output=True, text=True)

    return run


@pytest.fixture
def own(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path))
    return new_source.create("mine")


def assert_all_pass(done, tally="12 passed"):
    assert re.search(f"= {tally} in", done.stdout), done.stdout + done.stderr
    assert done.returncode == 0


@pytest.mark.long
@pytest.mark.parametrize("stand_in", [linear.Linear, jira.Jira, github.GitHub])
def test_the_trackers_conform(check, stand_in):
    with stand_in() as site:
        issue = site.add(description="Repos: alpha", priority="high")
        settings = [f"--env={name}={value}" for name, value in site.settings().items()]
        secret = {site.secret: base.TOKEN}
        assert_all_pass(check(site.kind, *settings, "--write-to", site.task_id(1), **secret))
    assert len(site.comments(issue.number)) == 5


def test_todo_txt_conforms_and_is_only_read_unless_asked(check, tmp_path):
    todo = tmp_path / "todo.txt"
    todo.write_text(text := "Fix repo:a id:1\nMore @crew\nx Old @crew\n")
    assert "7 passed, 5 skipped" in check("todo-txt").stdout
    assert todo.read_text() == text
    assert_all_pass(check("todo-txt", "--write-to", "1"))
    assert re.match(r"x \S+ Fix ", todo.read_text())


def test_a_new_bundle_conforms(check, own):
    assert_all_pass(check(own, "--write-to", "HELLO-1"), "11 passed, 1 skipped")


def test_each_fault_of_a_bundle_fails_its_scenario(check, own):
    manifest = json.loads((own / "source.json").read_text())
    manifest |= {"secrets": ["KEY"], "prerequisites": ["no-such-program"]}
    manifest["extraEvents"] = ["finished"]
    (own / "source.json").write_text(json.dumps(manifest))
    tasks = '[{"id":"a.b","title":"x"},{"id":"A-B","title":"x"},{"id":"\'$$\'","title":"x"}]'
    answers = {
        "list": f'{{"ok":true,"data":{{"tasks":{tasks}}}}}',
        "get": '{"ok":true,"data":{"task":{"id":"a.b","title":"other"}}}',
        "update": '{"ok":true,"data":{"result":"rejected"}}',
    }
    for name, answer in answers.items():
        (own / name).unlink()
        (own / name).write_text(f"#!/bin/sh\ntouch cache\necho '{answer}'\n")
        (own / name).chmod(0o755)
    done = check(own, "--write-to", "a.b")
    assert "= 12 failed in" in done.stdout
    assert "Traceback" not in done.stdout
    assert done.returncode == 1


@pytest.mark.parametrize(
    ("script", "complaint"),
    [
        ("echo hello", "one JSON answer"),
        ("""echo '{"ok":true,"data":{"tasks":[{"id":1,"title":"x"}]}}'""", "tasks[0].id"),
        ("""echo $KEY >&2; echo '{"ok":true,"data":{"tasks":[]}}'""", "no secret's value"),
        ("echo $KEY; exit 1", "<KEY>"),
        ("exec sleep 60", "to end within"),
    ],
)
def test_a_failure_names_the_cause_but_no_secret(check, own, script, complaint):
    manifest = {"protocolVersion": 1, "commands": {"list": "list"}, "secrets": ["KEY"]}
    (own / "source.json").write_text(json.dumps(manifest))
    (own / "list").write_text(f"#!/bin/sh\n{script}\n")
    timeout = "0.2" if "sleep" in script else "60"
    done = check(own, "-k", "sandbox", "--timeout", timeout, KEY="hunter2")
    assert complaint in done.stdout
    assert "hunter2" not in done.stdout


def test_a_wrong_path_is_explained(check):
    assert "not a folder with a source.json" in check("nowhere").stderr
