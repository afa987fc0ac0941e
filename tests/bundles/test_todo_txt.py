import json
import subprocess
import sys
import time
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from groundcrew import bundles
from groundcrew.bundles.kit.protocol import Rejected, SourceError
from groundcrew.bundles.todotxt.source import TodoTxt
from groundcrew.foundation import names

BUNDLE = Path(bundles.__file__).parent / "todo-txt"


@pytest.fixture(autouse=True)
def todo(tmp_path, monkeypatch):
    (tmp_path / "scratch").mkdir()
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("GROUNDCREW_SOURCE_SCRATCH", str(tmp_path / "scratch"))
    monkeypatch.delenv("TODO_FILE", raising=False)
    monkeypatch.delenv("DONE_FILE", raising=False)
    return tmp_path / "todo.txt"


def tasks():
    return TodoTxt().list_tasks()


def ids():
    return [task["id"] for task in tasks()]


def claim(task_id):
    TodoTxt().claim(task_id, "r_00000001")


def complete(task_id, outcome="delivered"):
    TodoTxt().complete(task_id, {"outcome": outcome})


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Fix it repo:a", {"title": "Fix it", "repos": ["a"]}),
        ("(A) 2026-01-02 Fix it +web @desk @crew", {"title": "Fix it +web @desk", "priority": 26}),
        ("  (z) Fix it @Crew", {"title": "Fix it", "priority": 1}),
        ("Fix (A) it agent:codex", {"title": "Fix (A) it", "agent": "codex"}),
        ("x 2026-01-03 2026-01-02 Fix it @crew", {"title": "Fix it", "terminal": True}),
        ("xylophone @crew", {"title": "xylophone"}),
        ("#12 again @crew", {"title": "#12 again"}),
        ("Fix Repos:a,b/c repo:a repo:d", {"title": "Fix", "repos": ["a", "b/c", "d"]}),
        ("Fix repos:a, b agent:c", {"title": "Fix", "repos": ["a", "b"], "agent": "c"}),
        ("Fix repos:a, agent:c", {"title": "Fix", "repos": ["a"], "agent": "c"}),
        ("Café\u00a0repo:é", {"title": "Café", "repos": ["é"]}),
        ("See http://h/?repo:a id://x @crew", {"title": "See http://h/?repo:a id://x"}),
        ("Fix due:2026-01-01 t:2000-01-01 blocked:no @crew", {"title": "Fix due:2026-01-01"}),
    ],
)
def test_a_line_is_read(todo, line, expected):
    todo.write_text(f"{line} id:1\n")
    assert tasks() == [{"id": "1", **expected}]


@pytest.mark.parametrize(
    "line",
    [
        "buy milk",
        "ask @crewmate",
        "me@crew",
        "see https://h/repo:a",
        "travel agent: call",
        "a id:1",
    ],
)
def test_other_lines_are_not_tasks(todo, line):
    todo.write_text(f"{line}\nwork @crew id:work\n")
    assert ids() == ["work"]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Fix @crew blocked:yes", "blocked:yes"),
        ("Fix @crew blocked:a,b\nx first id:a\nsecond id:b", "has blocked:b"),
        ("Fix @crew t:2999-01-01", "starts on 2999-01-01"),
        ("X 2026-01-01 Fix @crew", 'write "x"'),
        ("# Fix @crew", 'starts with "#"'),
        ("- [x] Fix @crew", 'starts with "- [x]"'),
        ("Fix @crew agent: codex", '"agent:" with no value'),
        ("Fix repo: alpha", '"repo:" with no value'),
        ("Caf\udce9 @crew", "line 1 is not UTF-8"),
        ("Fix @crew id:1 crew:delivered\nCopy @crew id:1", "lines 1 and 2 both have id:1"),
    ],
)
def test_a_blocked_task_says_why(todo, text, reason):
    todo.write_text(text, errors="surrogateescape")
    (task,) = tasks()
    assert task["blocked"]
    assert reason in task["blockedReason"]


def test_ticking_off_a_blocker_frees_the_task(todo):
    todo.write_text("Fix @crew id:1 blocked:a,B\nx first id:a\nx second id:b\n")
    assert tasks() == [{"id": "1", "title": "Fix"}]


def test_an_id_survives_moves_priorities_and_then_edits(todo):
    todo.write_text("Fix the login page repo:a\n")
    (task_id,) = ids()
    assert task_id.startswith("fix-the-login-")
    todo.write_text("milk\n(B) Fix the login page repo:a\n")
    claim(task_id)
    todo.write_text(todo.read_text().replace("page", "form"))
    assert TodoTxt().get_task(task_id)["title"] == "Fix the login form"


@pytest.mark.parametrize("order", [(0, 1, 2), (2, 0, 1), (1, 2, 0)])
def test_copies_of_a_line_keep_their_ids_as_they_are_claimed(todo, order):
    todo.write_text("Again @crew\n" * 3 + "x Again @crew\n")
    listed = ids()
    assert len(set(listed)) == 4
    waiting = list(listed)
    for index in order:
        claim(listed[index])
        waiting.remove(listed[index])
        assert ids() == waiting


def test_a_finished_task_is_held_back_until_a_person_acts(todo):
    todo.write_text("Fix @crew id:1\n")
    complete("1", "failed")
    complete("1")
    complete("1")
    assert todo.read_text() == "Fix @crew id:1 crew:delivered\n"
    assert tasks() == []
    assert TodoTxt().get_task("1") == {"id": "1", "title": "Fix"}
    todo.write_text("x Fix @crew id:1 crew:delivered\n")
    assert tasks() == [{"id": "1", "title": "Fix", "terminal": True}]


def test_a_follow_up_claim_lifts_the_hold(todo):
    todo.write_text("Fix crew:delivered @crew id:1\nmilk\n")
    claim("1")
    assert todo.read_text() == "Fix @crew id:1 crew:running\nmilk\n"


def test_an_archived_line_is_terminal_unless_its_id_is_in_use_again(todo):
    todo.with_name("done.txt").write_text("x Old @crew id:1\nx Old @crew id:2\nx Older @crew\n")
    todo.write_text("New @crew id:2\n")
    assert tasks() == [{"id": "2", "title": "New"}, {"id": "1", "title": "Old", "terminal": True}]


def test_a_chore_that_comes_round_again_is_a_new_task(todo):
    todo.write_text("Update deps @crew\n")
    (first,) = ids()
    claim(first)
    todo.with_name("done.txt").write_text(f"x {todo.read_text()}")
    todo.write_text("Update deps @crew\n")
    assert ids() == [f"{first}-2", first]
    complete(first)
    claim(f"{first}-2")
    assert todo.read_text() == f"Update deps @crew id:{first}-2 crew:running\n"


def test_saving_over_the_tags_of_a_finished_line_does_not_run_it_again(todo):
    todo.write_text("Fix @crew\n")
    (task_id,) = ids()
    claim(task_id)
    complete(task_id)
    todo.write_text("Fix @crew\nmilk\n")
    assert f"add id:{task_id} to run it again" in tasks()[0]["blockedReason"]
    todo.write_text(f"Fix @crew id:{task_id}\n")
    assert tasks() == [{"id": task_id, "title": "Fix"}]


@pytest.mark.parametrize("line", ["Fix @crew\n", "Fix @crew id:1\n"])
def test_a_line_that_a_person_ticked_off_is_remembered_until_it_leaves_the_file(todo, line):
    todo.write_text(line)
    (task_id,) = ids()
    claim(task_id)
    complete(task_id)
    todo.write_text(f"x {todo.read_text()}")
    assert tasks()[0]["terminal"]
    todo.write_text(line)
    assert "before it ran" in tasks()[0]["blockedReason"]
    todo.write_text("milk\n")
    assert tasks() == []
    todo.write_text(line)
    assert tasks() == [{"id": task_id, "title": "Fix"}]


@pytest.mark.parametrize("line", ["Fix @crew\n", "Fix @crew id:1\n"])
@pytest.mark.parametrize("fate", ["kept", "archived", "deleted"])
def test_an_old_copy_of_a_line_that_crew_ticked_off_does_not_run(todo, line, fate):
    todo.write_text(line)
    (task_id,) = ids()
    claim(task_id)
    complete(task_id)
    TodoTxt().finish(task_id)
    assert tasks()[0]["terminal"]
    if fate == "archived":
        todo.with_name("done.txt").write_text(todo.read_text())
    if fate != "kept":
        todo.write_text("")
    assert all(task["terminal"] for task in tasks())
    todo.write_text(line)
    assert "before it ran" in tasks()[0]["blockedReason"]


def test_a_chore_that_is_typed_beside_its_merged_line_is_a_new_task(todo):
    todo.write_text("Update deps @crew\n")
    (first,) = ids()
    claim(first)
    TodoTxt().finish(first)
    todo.write_text(f"{todo.read_text()}Update deps @crew\n")
    assert tasks()[1] == {"id": f"{first}-2", "title": "Update deps"}


def test_a_completion_restores_a_stamp_that_an_editor_saved_over(todo):
    todo.write_text("Fix @crew\n")
    (task_id,) = ids()
    complete(task_id)
    assert todo.read_text() == f"Fix @crew id:{task_id} crew:delivered\n"


def test_a_line_with_its_own_id_keeps_a_mark_of_its_latest_claim(todo):
    todo.write_text("Fix @crew id:1\n")
    claim("1")
    complete("1")
    assert todo.read_text() == "Fix @crew id:1 run:r_00000001 crew:delivered\n"
    todo.write_text("Fix @crew id:1 run:r_00000001\n")
    assert tasks() == [{"id": "1", "title": "Fix"}]
    TodoTxt().claim("1", "r_00000002")
    assert todo.read_text() == "Fix @crew id:1 run:r_00000002 crew:running\n"


def test_a_line_that_another_crew_claimed_is_left_to_it(todo):
    todo.write_text("Fix @crew id:1 crew:running\n")
    assert "did not claim it" in tasks()[0]["blockedReason"]
    with pytest.raises(Rejected, match="did not claim it"):
        claim("1")
    TodoTxt().complete("1", {"outcome": "stopped", "neverStarted": True})
    assert todo.read_text() == "Fix @crew id:1 crew:running\n"


@pytest.mark.parametrize("at_the_end", ["", "Fix @crew id:1\n"], ids=["cut", "there"])
def test_a_line_that_was_claimed_without_a_mark_does_not_run_again(todo, at_the_end):
    """As the first release claimed it."""
    todo.write_text(at_the_end)
    TodoTxt().complete("1", {"outcome": "delivered", "runId": "r_00000001"})
    todo.write_text("Fix @crew id:1\n")
    assert tasks()[0]["blocked"]


def test_ids_that_would_share_a_slug_get_a_checksum_that_crew_knows(todo):
    own = ["登录", "café", "a.b", "A-B", "plain", "odd~0123abcd"]
    todo.write_text("".join(f"Fix @crew id:{name}\n" for name in own))
    listed = [f"todo:{task_id}" for task_id in ids()]
    assert len(set(map(names.slug_of, listed))) == len(own)
    assert [names.plain_id(task_id) for task_id in listed] == [f"todo:{name}" for name in own]
    assert ids()[-2:] == own[-2:]
    assert TodoTxt().get_task("登录") == TodoTxt().get_task(ids()[0])


def test_completing_a_deleted_line_changes_nothing(todo, capsys):
    todo.write_text("milk\n")
    complete("1")
    assert todo.read_text() == "milk\n"
    assert "no line to tag" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("text", "reason"),
    [("x Fix @crew id:1", "ticked off"), ("milk", "removed"), ("a @crew id:1\nb id:1", "both")],
)
def test_a_claim_is_rejected(todo, text, reason):
    todo.write_text(text)
    with pytest.raises(Rejected, match=reason):
        claim("1")
    assert todo.read_text() == text


def test_a_missing_file_is_an_empty_backlog(todo):
    assert tasks() == []
    assert not todo.exists()


def test_unusable_files_are_explained(todo, monkeypatch):
    todo.write_text("Fix @crew", encoding="utf-16")
    with pytest.raises(SourceError, match="save it as UTF-8"):
        tasks()
    monkeypatch.setenv("TODO_FILE", str(todo.parent))
    with pytest.raises(SourceError, match="is a folder"):
        tasks()
    monkeypatch.setenv("TODO_FILE", "todo.txt")
    with pytest.raises(SourceError, match="starts with / or ~/"):
        tasks()


def is_no_task(line):
    return not any(part in line.lower() for part in (b"\0", b"@crew", b"repo", b"agent:"))


other_lines = st.lists(st.binary(max_size=20).filter(is_no_task), max_size=4)


@settings(derandomize=True, deadline=None, suppress_health_check=list(HealthCheck), max_examples=60)
@given(
    mark=st.sampled_from([b"", b"\xef\xbb\xbf"]),
    newline=st.sampled_from([b"\n", b"\r\n", b"\r"]),
    above=other_lines,
    line=st.sampled_from([b"(A) Fix @crew", b"Caf\xe9\t repo:a", b"Fix repos:a,"]),
    padding=st.sampled_from([b"", b" \t"]),
    below=other_lines,
)
def test_every_other_byte_is_kept(todo, mark, newline, above, line, padding, below):
    def content(tags):
        return mark + newline.join([*above, line + tags + padding, *below])

    todo.write_bytes(content(b""))
    (task_id,) = ids()
    stamp = f" id:{task_id}".encode()
    claim(task_id)
    assert todo.read_bytes() == content(stamp + b" crew:running")
    complete(task_id)
    assert todo.read_bytes() == content(stamp + b" crew:delivered")
    claim(task_id)
    assert todo.read_bytes() == content(stamp + b" crew:running")


def call(command, request):
    process = subprocess.run(
        [sys.executable, BUNDLE / command], input=request, capture_output=True, text=True
    )
    assert process.stderr == ""
    return json.loads(process.stdout)


def test_the_commands_speak_the_protocol(todo):
    todo.write_text("x Fix @crew id:1\n")
    task = {"id": "1", "title": "Fix", "terminal": True}
    assert call("list", "{}") == {"ok": True, "data": {"tasks": [task]}}
    assert call("get", '{"id": "1"}') == {"ok": True, "data": {"task": task}}
    answer = call("update", '{"id": "1", "event": {"type": "claimed", "runId": "r_1"}}')
    assert answer["data"] == {"result": "rejected", "reason": "line 1 is ticked off"}


def test_a_file_that_cannot_be_opened_is_named(todo):
    answer = call("update", '{"id": "1", "event": {"type": "claimed"}}')
    assert answer["error"]["message"] == f"{todo}: No such file or directory"


@pytest.mark.parametrize(
    ("request_text", "message"),
    [
        ("", "not JSON"),
        ("[]", "JSON object"),
        ("{}", '"id"'),
        ('{"id": "1", "event": {"type": "completed", "outcome": "a\\nb"}}', "not a protocol 1"),
    ],
)
def test_a_bad_request_gets_an_error(request_text, message):
    assert message in call("update", request_text)["error"]["message"]


@pytest.mark.parametrize("kept", [0, 3, 30, -9])
def test_a_torn_journal_is_not_replayed(todo, capsys, kept):
    before, after = b"Fix @crew id:1\nmilk\neggs\n", b"Fix @crew id:1 crew:running\nmilk\neggs\n"
    todo.write_bytes(before)
    whole = b"1 %d %d\n%s%s" % (len(before), len(after), before, after)
    todo.with_name("scratch").joinpath("journal").write_bytes(whole[:kept])
    assert (ids(), todo.read_bytes()) == (["1"], before)
    assert "journal was damaged" in capsys.readouterr().err


def test_after_names_a_task_or_waits_for_a_persons_line(todo):
    todo.write_text("Sign id:sign\nA @crew after:Sign\nB @crew AFTER:a\nRest after: lunch @crew\n")
    for_person, chained, prose = tasks()
    assert "not ticked off" in for_person["blockedReason"]
    assert (chained["title"], chained["after"]) == ("B", ["a"])
    assert prose == {"id": prose["id"], "title": "Rest after: lunch"}
    todo.write_text("x " + todo.read_text())
    assert not {"blocked", "after"} & set(tasks()[0])


@pytest.mark.parametrize(
    ("line", "ticked"),
    [
        (b"Fix it @crew id:1", b"Fix it @crew id:1"),
        (b" (b) 2026-01-02 Caf\xc3\xa9 @crew id:1 ", b"2026-01-02 Caf\xc3\xa9 @crew id:1 pri:B"),
    ],
)
def test_a_merge_ticks_the_line_off_once(todo, line, ticked):
    todo.write_bytes(b"\xef\xbb\xbf" + line + b"\r\nbuy milk\r\n")
    TodoTxt().finish("1")
    TodoTxt().finish("1")
    TodoTxt().finish("gone")
    opening = time.strftime("\ufeffx %Y-%m-%d ").encode()
    assert todo.read_bytes() == opening + ticked + b"\r\nbuy milk\r\n"
    assert tasks()[0]["terminal"]
