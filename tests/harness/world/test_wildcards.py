import re

import pytest
from crewspec.world.diffs import diff
from crewspec.world.revising import revised
from crewspec.world.wildcards import Expected, escaped, lines_of
from hypothesis import given, settings
from hypothesis import strategies as st

quickly = settings(max_examples=300, derandomize=True, deadline=None, database=None)


def texts_of(*parts):
    return st.lists(st.sampled_from(parts), max_size=12).map("".join)


def fill(text):
    return text.replace("${A}", "a[..]").replace("${B}", "...\nb")


def slowly_fits(written, text):
    lines = [
        r"(.*\n)*" if line == "..." else ".*".join(map(re.escape, line.split("[..]"))) + "\n"
        for line in lines_of(written)
    ]
    return bool(re.fullmatch("".join(lines), text))


@quickly
@given(texts_of("a", "b", "\n", "[..]", "\n...\n"), texts_of("a", "b", "\n"))
def test_it_agrees_with_trying_every_way(written, text):
    written, text = written.strip("\n"), text + "\n"
    assert Expected(written).fits(text) == slowly_fits(written, text)


@quickly
@given(texts_of("a", "\n", "\\", "[..]", "...", "${A}", "${C}"))
def test_any_text_can_be_written_to_stand_for_itself_alone(text):
    expected = Expected("".join(escaped(line, fill) + "\n" for line in lines_of(text + "\n")), fill)
    assert [line.pieces for line in expected.lines] == [(line,) for line in text.split("\n")]


@quickly
@given(texts_of("a", "b ", "\n", "[..]", "\n...\n"), texts_of("a", "b ", "c", "\n"))
def test_a_revised_text_fits(written, text):
    lines = revised(Expected(written).lines, lines_of(text + "\n"), str)
    assert Expected("\n".join(lines) + "\n").fits(text + "\n")


@pytest.mark.parametrize(
    ("written", "text", "fits"),
    [
        ("${A}", "a[..]", True),
        ("${A}", "ab", False),
        ("${B}", "...\nb", True),
        ("${B}", "b", False),
    ],
)
def test_the_value_of_a_name_has_no_wildcards(written, text, fits):
    assert Expected(written, fill).fits(text) is fits


@pytest.mark.parametrize(
    ("old", "text", "new"),
    [
        ("took [..] ms|old", "took 3 ms|new", "took [..] ms|new"),
        ("took [..] ms, 3 files", "took 9 ms, 4 files", "took [..] ms, 4 files"),
        ("took [..] ms, 3 files", "hello|took 9 ms, 4 files", "hello|took [..] ms, 4 files"),
        ("took [..] ms", "no such file", "no such file"),
        ("id [..]|at [..]", "at noon", "at [..]"),
        ("v1|...|3 ok", "v2|a|b|4 ok", "v2|...|4 ok"),
        ("...|3 files copied|...", "a|4 files copied|b", "...|4 files copied|..."),
        ("...|3 files copied|...", "a|b", "a|b"),
    ],
)
def test_what_still_holds_is_kept(old, text, new):
    lines = revised(Expected(old.replace("|", "\n")).lines, text.split("|"), str)
    assert "|".join(lines) == new


def test_a_long_text_keeps_its_wildcards_between_its_changes():
    old = Expected("\n".join(["old", *(f"{n} at [..]" for n in range(5000)), "old"]))
    seen = ["new", "newer", *(f"{n} at noon" for n in range(5000)), "new"]
    assert revised(old.lines, seen, str)[2:-1] == lines_of(old.written)[1:-1]


def test_many_wildcards_are_not_tried_in_every_way():
    assert not Expected("...\n" + "[..]a" * 200 + "[..]b\n...").fits("b" + "a" * 5000)
    assert not Expected("...\na\n" * 200 + "...\nb\n...").fits("b\n" + "a\n" * 5000)


def test_a_diff_shows_the_place_and_not_the_wildcards_that_fit():
    same = "".join(f"{n}\n" for n in range(10_000))
    shown = diff(Expected(f"{same}at [..]\nold"), f"{same}at noon\nnew\n")
    assert shown == "- expected, + seen\n@ line 9999\n  9998\n  9999\n  at [..]\n- old\n+ new"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("0\nold\n...\n9999", "  0\n- old\n+ 1\n  ..."),
        ("0\n...\nold", "@ line 10000\n- old\n+ 9999"),
        ("...\n5000\n...\n17\n...", "nowhere from line 5002 on:\n- 17"),
    ],
)
def test_a_diff_of_a_long_text_looks_past_the_dots(written, shown):
    assert diff(Expected(written), "".join(f"{n}\n" for n in range(10_000))).endswith(shown)


def test_a_diff_names_what_cannot_be_seen():
    assert "accent" in diff(Expected("caf\u00e9"), "cafe\u0301")
    assert diff(Expected("a" * 900 + "b"), "a" * 900 + "c").endswith("ac")
