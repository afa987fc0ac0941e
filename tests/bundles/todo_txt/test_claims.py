import pytest

from groundcrew.bundles.kit.protocol import Rejected
from groundcrew.bundles.todotxt.source import TodoTxt
from groundcrew.foundation import names

from .calls import claim, complete, ids, tasks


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
