import time

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from groundcrew.bundles.todotxt.source import TodoTxt

from .calls import claim, complete, ids, tasks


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


@pytest.mark.parametrize("kept", [0, 3, 30, -9])
def test_a_torn_journal_is_not_replayed(todo, capsys, kept):
    before, after = b"Fix @crew id:1\nmilk\neggs\n", b"Fix @crew id:1 crew:running\nmilk\neggs\n"
    todo.write_bytes(before)
    whole = b"1 %d %d\n%s%s" % (len(before), len(after), before, after)
    todo.with_name("scratch").joinpath("journal").write_bytes(whole[:kept])
    assert (ids(), todo.read_bytes()) == (["1"], before)
    assert "journal was damaged" in capsys.readouterr().err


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
