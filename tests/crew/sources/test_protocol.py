import json

import msgspec
import pytest

from groundcrew.bundling.answers import BundleError, read_answer
from groundcrew.foundation.process import Finished
from groundcrew.sources import protocol
from groundcrew.sources.protocol import Malformed, Task


def read(**fields):
    return protocol.read_task("s", msgspec.Raw(json.dumps(fields)))


def test_harmless_looseness_reads_as_the_clean_task():
    loose = read(
        id=7, title="t", description=None, priority="2", blocked="false", repos="a, b/,a", x=1
    )
    assert loose == Task("s:7", "t", priority=2, repos=("a", "b"))


@pytest.mark.parametrize(
    ("fields", "task_id"),
    [
        ({"id": "1"}, "s:1"),
        ({"id": "1", "title": "t", "repos": 3}, "s:1"),
        ({"id": "1", "title": "t", "blocked": "maybe"}, "s:1"),
        ({"id": "1", "title": "t", "priority": "nan"}, "s:1"),
        ({"id": " ", "title": "t"}, None),
        ({"title": "t"}, None),
    ],
)
def test_a_malformed_task_is_named_if_it_can_be(fields, task_id):
    task = read(**fields)
    assert isinstance(task, Malformed)
    assert task.task_id == task_id


def test_an_answer_may_have_a_byte_order_mark_and_crlf():
    finished = Finished(0, b'\xef\xbb\xbf{"ok": true,\r\n"data": {"tasks": []}}\r\n', b"")
    assert read_answer(finished, protocol.TaskList) == protocol.TaskList([])


@pytest.mark.parametrize(
    ("finished", "said"),
    [
        (Finished(0, b"", b""), "not protocol 1"),
        (Finished(0, b'{"ok": true, "data": {}}', b""), "tasks"),
        (Finished(0, b"[" * 100_000, b""), "not protocol 1"),
        (Finished(0, b'{"ok": true, "x": ' + b"[" * 100_000, b""), "not protocol 1"),
        (Finished(1, b'{"ok": false, "error": {"message": "bad token"}}', b""), "bad token"),
        (Finished(0, b'{"ok": false, "error": "bad token", "data": {}}', b""), "bad token"),
        (Finished(2, b'{"ok": true, "data": {"tasks": []}}', b"oops"), "status 2: oops"),
    ],
)
def test_anything_else_is_a_failure_and_never_an_empty_list(finished, said):
    with pytest.raises(BundleError, match=said):
        read_answer(finished, protocol.TaskList)


@pytest.mark.parametrize(
    ("written", "title"), [(rb"cut \ud83d", "cut ?"), (b"a\traw\ntab", "a\traw\ntab")]
)
def test_one_badly_escaped_title_does_not_cost_the_whole_list(written, title):
    answer = b'{"ok": true, "data": {"tasks": [{"id": 1, "title": "%s"}]}}' % written
    [raw] = read_answer(Finished(0, answer, b""), protocol.TaskList).tasks
    assert protocol.read_task("s", raw) == Task("s:1", title)


@pytest.mark.parametrize("answer", [b'{"ok": true}', b'{"ok": true, "data": null}'])
def test_an_update_may_succeed_without_data(answer):
    assert read_answer(Finished(0, answer, b""), protocol.UpdateAnswer).result == "ok"


@pytest.mark.parametrize(
    "finished",
    [
        Finished(0, b"x" * 190 + b"hunter2-is-the-secret", b""),
        Finished(0, b'{"ok": false, "error": "%bhunter2-is-the-secret"}' % (b"x" * 1990), b""),
        Finished(1, b"", b"hunter2-is-the-secret" + b"x" * 1990),
    ],
    ids=["not-json", "reported", "crashed"],
)
def test_an_error_that_is_cut_short_keeps_no_part_of_a_secret(finished):
    def redact(text):
        return text.replace("hunter2-is-the-secret", "<TOKEN>")

    with pytest.raises(BundleError, match="<TOKEN>"):
        read_answer(finished, protocol.TaskList, redact)
