import json
import os
import subprocess
import time

import msgspec
import pytest

from groundcrew.foundation import clock, files
from groundcrew.run import ledger, usage
from groundcrew.run.activity import Activity, Usage
from groundcrew.run.record import Record
from groundcrew.run.signs import said
from groundcrew.run.signs.reading import activity_of
from groundcrew.run.signs.words import end_of_turn
from groundcrew.run.snapshot import Snapshot
from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import Session
from groundcrew.session.signs import Whereabouts, leaving

NO_PANE = Session("task", [], alive=True)


@pytest.fixture
def session(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path))
    folder = SessionFolder("task")
    folder.path.mkdir(parents=True)
    folder.make_ready()
    folder.started.touch()
    os.utime(folder.started, (0, time.time() - 1000))
    return folder


def test_usage_and_the_last_prompt_outlast_what_is_said_next(session):
    said.leave(session, Activity(kind="working", since=1, usage=Usage(80)))
    said.leave(session, Activity(kind="working", since=2))
    said.leave(session, Activity(kind="asking", since=3, detail="Red?"))
    assert activity_of("task") == Activity(
        kind="asking", since=3, detail="Red?", prompted_at=1, usage=Usage(80)
    )


def test_a_sign_from_before_the_launch_is_not_read(session):
    said.leave(session, Activity(kind="asking", since=1))
    os.utime(session.started, (0, time.time() + 1))
    assert activity_of("task") is None


@pytest.mark.parametrize(
    ("words", "question"),
    [
        ("I looked.\n\n**Red or blue?**", "**Red or blue?**"),
        ("Which one?\n\n1. Red\n2. Blue\n", "Which one?\n\n1. Red\n2. Blue"),
        ("Why did it fail?\nThe disk was full.", None),
        ("Done:\n- red\n- blue", None),
        (None, None),
    ],
)
def test_a_turn_asks_only_if_it_ends_on_a_question(words, question):
    found = end_of_turn(1, words)
    assert (found.detail if found.kind == "asking" else None) == question


def watch(session, cli):
    home = session.path.parent.parent / "cli"
    (home / "sessions").mkdir(parents=True)
    where = Whereabouts(cli=cli, cwd="/work", home=str(home), conversations=str(home / "sessions"))
    files.write_json(session.whereabouts, where)
    return home / "sessions"


def hook(session, event, ago, **given):
    given = json.dumps({"session_id": "ours", **given})
    subprocess.run(leaving(session, event), shell=True, input=given, text=True, check=True)
    os.utime(session.signs / event, (0, time.time() - ago))


@pytest.mark.parametrize(
    ("event", "status", "ago", "kind", "in_dialog"),
    [
        ("PermissionRequest", "waiting", 10, "asking", True),
        ("PermissionRequest", "busy", 5, "working", False),  # answered
        ("PermissionRequest", "idle", 5, "turn-ended", False),  # dismissed
        ("PermissionRequest", "idle", 2000, "asking", True),  # the note of an earlier launch
        ("PostToolUse", "waiting", 5, "asking", True),  # a dialog that has no hook
        ("PostToolUse", "idle", 0, "working", False),  # its hook is yet to say how the turn ended
        ("Stop", "busy", 20, "working", False),  # another hook has kept it going
        ("Stop", "waiting", 5, "turn-ended", True),  # a person has opened a menu
    ],
)
def test_claudes_note_corrects_its_hooks(session, event, status, ago, kind, in_dialog):
    note = {"sessionId": "ours", "status": status, "statusUpdatedAt": (time.time() - ago) * 1000}
    folder = watch(session, "claude")
    files.write_json(folder / "1.json", note | {"sessionId": "another", "status": "busy"})
    files.write_json(folder / "2.json", note)
    hook(session, "UserPromptSubmit", 20)
    hook(session, event, 10)
    found = activity_of("task")
    assert (found.kind, found.in_dialog) == (kind, in_dialog)
    assert found.prompted_at == pytest.approx(time.time() - 20, abs=5)


def test_a_hook_cannot_have_a_file_read_that_is_not_its_own(session, tmp_path):
    folder = watch(session, "claude")
    line = '{"isApiErrorMessage":true,"quotaLimits":{"status":"rejected","resetsAt":4e9}}\n'
    for file in (folder / "own.jsonl", tmp_path / "other.jsonl"):
        file.write_text(line)
    (folder / "link.jsonl").symlink_to(tmp_path / "other.jsonl")
    limit = {"error": "rate_limit", "last_assistant_message": "You've hit your 5-hour limit"}
    for name, until in (("own", 4e9), ("link", None)):
        hook(session, "StopFailure", 1, transcript_path=f"{folder}/{name}.jsonl", **limit)
        assert (activity_of("task").kind, activity_of("task").until) == ("limited", until)


def test_a_hook_that_cannot_write_does_not_block_its_cli(session):
    session.signs.rmdir()
    done = subprocess.run(leaving(session, "Stop"), shell=True, input=b"{}", capture_output=True)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def rollout(folder, name, ago, *events, **beginning):
    stamp = clock.stamp(time.time() - ago)
    lines = [{"type": "session_meta", "payload": {"cwd": "/work", **beginning}}]
    lines += [{"payload": event} for event in events]
    text = b"".join(msgspec.json.encode(it | {"timestamp": stamp}) + b"\n" for it in lines)
    files.write_atomically(folder / time.strftime("%Y/%m/%d") / name, text, durable=False)


@pytest.mark.parametrize(
    ("info", "kind"),
    [
        ("usage_limit_exceeded", "limited"),
        ("server_overloaded", "stumbled"),
        ({"http_connection_failed": {"http_status_code": None}}, "stumbled"),
        ({"http_connection_failed": {"http_status_code": 401}}, "logged-out"),
        ({"http_connection_failed": {"http_status_code": 404}}, "turn-ended"),
        ("context_window_exceeded", "turn-ended"),
    ],
)
def test_codexs_errors_are_read_from_its_own_conversation_alone(session, info, kind):
    folder, started = watch(session, "codex"), {"type": "task_started"}
    rollout(
        folder, "ours", 1, started, {"type": "task_complete", "error": {"codex_error_info": info}}
    )
    rollout(folder, "neighbour", 0, started, cwd="/elsewhere")
    rollout(folder, "subagent", 0, started, source={"subagent": {}})
    rollout(folder, "script", 0, started, source="exec")
    assert activity_of("task", NO_PANE).kind == kind


def test_the_turn_that_codex_ended_before_it_was_reopened_is_not_read(session):
    long_output = {"type": "function_call_output", "output": "x" * 600_000}
    rollout(watch(session, "codex"), "ours", 2000, long_output, {"type": "task_complete"})
    assert activity_of("task", NO_PANE) is None


def test_a_time_that_no_clock_can_hold_is_no_sign(session):
    folder = watch(session, "codex")
    rollout(folder, "ours", 1, {"type": "task_started"})
    with next(folder.rglob("ours")).open("a") as file:
        file.write('{"timestamp":"0001-01-01T00:00:00","payload":{"type":"task_complete"}}\n')
    assert activity_of("task", NO_PANE) is None


def test_a_folder_that_cannot_be_listed_is_no_sign(session):
    home = watch(session, "claude").parent
    hook(session, "UserPromptSubmit", 20)
    home.rename(home.with_name("moved"))
    home.symlink_to(home)
    assert activity_of("task") is None


def test_only_the_start_of_an_error_is_searched(session):
    """A search of it all takes time as its square."""
    watch(session, "claude")
    words = "out of " * 1000 + "credits"
    hook(session, "StopFailure", 1, error="rate_limit", last_assistant_message=words)
    assert activity_of("task").kind == "stumbled"


def test_a_lingering_codex_costs_no_call_of_tmux(session, monkeypatch):
    limit = {"rate_limits": {"primary": {"used_percent": 90, "resets_at": time.time() + 60}}}
    rollout(watch(session, "codex"), "ours", 1, {"type": "task_started"}, limit)
    monkeypatch.setenv("PATH", "")
    record = Record.new("fixture:1", "codex", "/nowhere")
    record.state = "complete"
    now = Snapshot({"task": record}, [], ledger.load_all(), {}, {"task": NO_PANE})
    assert usage.reports(now)["task"].percent == 90
