"""Today's crew and crewspec open all that the release stored. record.py shows how it was made."""

import json
import os
import shutil
from pathlib import Path

import pytest

from .machine import slug
from .model import ANSWER, FOLLOW_UP, QUESTION, SECOND_ANSWER, stand_in_model

# Every source, hook and agent here was confined, as by default.
pytestmark = pytest.mark.sandbox

RUNNING, PAUSED, CUT_OFF = "todo-txt:running", "todo-txt:paused", "todo-txt:cut-off"
DELIVERED, UNSENT = "todo-txt:limit-login-attempts-9068dc", "desk:unsent"
STATE = ".local/state/groundcrew"

PAUSED_COMMITS = ["Add the defaults", "Add the settings"]
PAUSED_FILES = {
    "app.txt": "unstaged",
    "draft.txt": "untracked",
    ".env": "TOKEN=paused",
    "../plan.md": "plan",
}


def record(machine, task):
    return json.loads((machine.home / STATE / f"runs/{slug(task)}.json").read_text())


def subjects(machine, revision):
    return machine.sh(f"git -C dev/api log --format=%s main..{revision}").splitlines()


def contents(machine, task, names):
    return {name: (machine.workspace(task) / "api" / name).read_text().strip() for name in names}


def heard_by_the_desk(machine):
    lines = (machine.home / STATE / "source-scratch/desk/heard").read_text().splitlines()
    return [json.loads(line) for line in lines]


def keep_running_through_the_upgrade(machine):
    """Starts the release's own launch script again, since no snapshot can hold a process."""
    session = machine.home / STATE / "sessions/todo-txt-running"
    variables = (
        f"PATH={session}/bin:{machine.environment['PATH']}",
        f"GROUNDCREW_WORKSPACE={machine.workspace(RUNNING)}",
        f"GROUNDCREW_TASK_ID={RUNNING}",
        "GROUNDCREW_SANDBOX=off",
    )
    script = ("env", *variables, "/bin/sh", session / "wrapper.sh")
    machine.tmux("new-session", "-d", "-s", "crew-todo-txt-running", *script)
    machine.wait_for_screen(RUNNING, "ready")


def require_a_sound_clone(machine):
    machine.crew("start")  # until a tick, the run that was cut off names objects that it lacks
    machine.sh("git -C dev/api fsck")


def recoverable(machine):
    """Each commit's subject and files, from the clone and any repository or bundle crew kept."""
    clone = machine.home / "dev/api/.git"
    require_a_sound_clone(machine)
    machine.sh("git reflog expire --expire=now --all; git gc -q --prune=now", cwd=clone)
    kept = [path for path in (machine.home / STATE).rglob("*") if path.is_file()]
    for number, file in enumerate(kept):
        if file.read_bytes().startswith((b"# v2 git bundle", b"# v3 git bundle")):
            machine.run("git", "fetch", "-q", file, f"refs/*:refs/found/{number}/*", cwd=clone)
    repositories = [file.parent for file in kept if file.match("HEAD")]
    log = "git --git-dir=. log --all --reflog --format=%s --patch -m"
    return "\n".join(
        machine.sh(log, cwd=folder)
        for folder in (clone, *repositories)
        if (folder / "objects").is_dir()
    )


def test_status_tells_the_truth_of_each_run(machine):
    keep_running_through_the_upgrade(machine)
    status = machine.status()
    runs = {run["taskId"]: run for run in status["runs"]}
    assert {task: run["condition"] for task, run in runs.items()} == {
        RUNNING: "running",
        PAUSED: "paused",
        CUT_OFF: "dead",
        DELIVERED: "delivered",
        UNSENT: "delivered",
        "todo-txt:claude": "paused",
        "todo-txt:codex": "paused",
    }
    for task, commits, dirty in [
        (RUNNING, ["Cache the prices"], []),
        (PAUSED, PAUSED_COMMITS, ["app.txt", "draft.txt"]),
        (DELIVERED, ["Limit the attempts"], []),
        ("todo-txt:claude", [], []),
    ]:
        (observed,) = runs[task]["observed"]
        assert [commit["subject"] for commit in observed["commits"]] == commits
        assert sorted(observed["dirty"]) == dirty
    link = "https://forge.example/api/pull/7"
    artifact = {"kind": "pr", "locator": link, "title": "Limits", "repo": "api"}
    assert runs[DELIVERED]["reported"]["artifacts"] == [artifact]
    assert runs[DELIVERED]["reported"]["message"] == "Five a minute"
    assert runs[PAUSED]["reported"]["progress"] == "Half way"
    assert status["slots"]["used"] == 1

    problems = {(p["kind"], task) for p in status["problems"] for task in p.get("taskIds", [None])}
    # codex was refused some hosts of its own, which a later crew may see no reason to mention.
    assert problems - {("denied", "todo-txt:codex")} == {("dead", CUT_OFF), ("writeback", UNSENT)}
    waiting = {entry["taskId"]: entry["reason"] for entry in status["queue"]}
    assert waiting.keys() >= {"todo-txt:blocked", "desk:failed"}
    assert set(waiting.values()) == {"ineligible"}

    lines = machine.crew("status").splitlines()
    for task, run in runs.items():
        assert any(task in line for line in lines)
        assert any(run["title"][:12] in line and run["condition"] in line for line in lines)
    story = machine.crew("status", PAUSED)
    for text in (*PAUSED_COMMITS, "Waiting for a decision", "Half way", "draft.txt"):
        assert text in story


def test_a_tick_sends_what_was_unsent_once_and_runs_nothing_again(machine):
    keep_running_through_the_upgrade(machine)
    tasks = (RUNNING, PAUSED, CUT_OFF, DELIVERED, UNSENT)
    run_ids = {task: record(machine, task)["runId"] for task in tasks}
    todo, earlier = (machine.home / "todo.txt").read_text(), len(heard_by_the_desk(machine))
    machine.crew("start")
    # As an editor saves a copy from before the claim: only the source's scratch folder knows.
    stale = todo.replace(" id:limit-login-attempts-9068dc crew:delivered", "")
    assert stale != todo
    (machine.home / "todo.txt").write_text(stale)
    machine.crew("start")

    note, completion = heard_by_the_desk(machine)[earlier:]
    assert (note["id"], note["event"]["note"]) == ("unsent", "Two compared")
    expected = {
        "type": "completed",
        "runId": run_ids[UNSENT],
        "outcome": "delivered",
        "message": "Take the first",
        "artifacts": [{"kind": "other", "locator": "queues.md"}],
    }
    assert completion["id"] == "unsent"
    assert {key: completion["event"][key] for key in expected} == expected
    assert {task: record(machine, task)["runId"] for task in tasks} == run_ids
    assert machine.sessions() == ["crew-todo-txt-running"]
    assert subjects(machine, "crew/todo-txt-cut-off") == ["Add the index"]


def test_an_agent_that_ran_through_the_upgrade_can_finish(machine):
    keep_running_through_the_upgrade(machine)
    machine.ask(RUNNING, "crew done --message Cached")
    assert machine.status(RUNNING)["run"]["condition"] == "delivered"
    (line,) = machine.sh("grep id:running todo.txt").splitlines()
    assert "crew:delivered" in line


def test_a_paused_agent_finds_its_git_as_it_left_it(machine):
    conversation = record(machine, PAUSED)["sessionId"]
    machine.crew("resume", PAUSED)
    assert f"arguments: {conversation}" in machine.wait_for_screen(PAUSED, "ready")
    expected = {
        "test -e ~/todo.txt || echo confined": ["confined"],
        "git branch --show-current": ["crew/todo-txt-paused"],
        "git log --format=%s origin/main..": PAUSED_COMMITS,
        "git status --porcelain": ["MM app.txt", "?? draft.txt"],
        "git show :app.txt": ["staged"],
        f"cat {' '.join(PAUSED_FILES)}": list(PAUSED_FILES.values()),
        "git stash list --format=%gs | sed 's/.*: //'": ["newer idea", "older idea"],
        "git show stash@{0}:app.txt stash@{0}^3:sketch.txt": ["newer", "sketch"],
        "git show stash@{1}:app.txt": ["older"],
        "git show private:private.txt milestone:tagged.txt": ["private", "tagged"],
        "git show visited:visited.txt": ["visited"],
    }
    seen = {script: machine.ask(PAUSED, f"cd api; {script}").splitlines() for script in expected}
    assert seen == expected

    machine.ask(PAUSED, "cd api; git add -A; git commit -qm 'Go on'; crew done")
    machine.wait_for_output("git -C dev/api log --format=%s crew/todo-txt-paused", "Go on")
    assert subjects(machine, "crew/todo-txt-paused") == ["Go on", *PAUSED_COMMITS]
    require_a_sound_clone(machine)


def test_cleaning_up_a_paused_run_loses_nothing(machine):
    assert "draft.txt" in machine.crew("cleanup", PAUSED, status=1)
    machine.crew("cleanup", PAUSED, "--force")
    assert not machine.workspace(PAUSED).exists()

    history = recoverable(machine).splitlines()
    for subject in (
        *PAUSED_COMMITS,
        "Try it privately",
        "Mark a milestone",
        "Work on a side branch",
    ):
        assert subject in history
    for stashed in ("+older", "+newer", "+sketch"):
        assert stashed in history
    assert "+staged" in history or machine.sh(f"grep -rlx staged {STATE}")

    machine.crew("restore", PAUSED)
    assert subjects(machine, "crew/todo-txt-paused") == PAUSED_COMMITS
    assert contents(machine, PAUSED, PAUSED_FILES) == PAUSED_FILES


def test_a_commit_made_just_before_a_power_cut_is_there_on_resume(machine):
    machine.crew("resume", CUT_OFF)
    seen = machine.ask(CUT_OFF, "cd api; git log -1 --format=%s; git status --porcelain")
    assert seen == "Add the index"
    machine.wait_for_output("git -C dev/api log --format=%s crew/todo-txt-cut-off", seen)


def test_the_clone_is_sound_from_the_first_look_at_the_runs(machine):
    (observed,) = machine.status(CUT_OFF)["run"]["observed"]
    assert [commit["subject"] for commit in observed["commits"]] == ["Add the index"]
    machine.sh("git -C dev/api fsck")


def test_a_resumed_agents_stash_is_out_of_reach_of_the_users_gc(machine):
    require_a_sound_clone(machine)
    machine.crew("resume", PAUSED)
    machine.sh("git reflog expire --expire=now --all; git gc -q --prune=now", cwd="dev/api")
    assert machine.ask(
        PAUSED, "cd api; git show stash@{1}:app.txt private:private.txt"
    ).split() == [
        "older",
        "private",
    ]


def test_a_commit_made_just_before_a_power_cut_outlives_cleanup(machine):
    machine.crew("cleanup", CUT_OFF)
    assert not machine.workspace(CUT_OFF).exists()
    assert "Add the index" in recoverable(machine).splitlines()


@pytest.mark.parametrize("sandbox", ["on", "off"])
@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_a_conversation_is_resumed(machine, cli, sandbox):
    task, off = f"todo-txt:{cli}", {"GROUNDCREW_SANDBOX": "off"} if sandbox == "off" else {}
    machine.crew("resume", task, "--message", FOLLOW_UP, **off)
    assert FOLLOW_UP in machine.wait_for_screen(task, "ready")
    transcript = machine.ask(task, 'test -w "$TRANSCRIPT"; cat "$TRANSCRIPT"')
    assert QUESTION in transcript
    assert ANSWER in transcript


@getattr(pytest.mark, "real-agents")
@pytest.mark.parametrize("cli", ["claude", "codex"])
def test_the_real_cli_resumes_its_conversation(machine, cli):
    # claude deletes a transcript that has not changed for a month.
    for transcript in (machine.home / ".claude").rglob("*.jsonl"):
        os.utime(transcript)
    server = Path(__file__).parents[2] / "fakes/model-server"
    with stand_in_model(machine, server, Path(shutil.which(cli)).parent) as journal:
        machine.crew("resume", f"todo-txt:{cli}", "--message", FOLLOW_UP)
        machine.wait_for_screen(f"todo-txt:{cli}", SECOND_ANSWER)
    requests = journal.read_text().splitlines()
    assert any(ANSWER in request and FOLLOW_UP in request for request in requests)


def test_restore_brings_the_attic_entry_back(machine):
    task = "todo-txt:attic"
    assert task in machine.crew("restore")
    machine.crew("restore", task)
    assert subjects(machine, "crew/todo-txt-attic") == ["Swap the parser"]
    files = {
        "parser.txt": "changed",
        "draft.txt": "untracked",
        ".env": "TOKEN=attic",
        "../findings.md": "findings",
    }
    assert contents(machine, task, files) == files
    assert not (machine.workspace(task) / "api/app.txt").exists()
    run = machine.status(task)["run"]
    assert (run["condition"], run["title"]) == ("paused", "Try the other parser")
    assert "Take a wrong turn" in recoverable(machine).splitlines()


def test_a_local_config_is_still_accepted(machine):
    assert machine.status("--local", cwd="side")["baseDirectory"] == str(machine.home / "side")


def test_results_compare_with_those_of_a_new_run(machine):
    specs = machine.home / "specs"
    shutil.copytree(specs / "reports", specs / "before")
    machine.crewspec("run", "mine.feature", "-m", "MINE-01", cwd=specs)
    rows = machine.crewspec("compare", "before/results.json", "reports", cwd=specs).splitlines()
    assert any("MINE-01" in row and row.count("passed") == 2 for row in rows)
    assert any("MINE-02" in row and "failed" in row and "only in A" in row for row in rows)
