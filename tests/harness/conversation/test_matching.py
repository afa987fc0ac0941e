import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from crewspec.conversation.errors import Mistake
from crewspec.conversation.matching import Pattern, Subset, Text
from crewspec.conversation.values import field, fill
from crewspec.world import regexes
from hypothesis import given, settings
from hypothesis import strategies as st

WORDS = st.text("abc xyzé019", max_size=5)
DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=8,
)


@pytest.mark.parametrize(
    ("expected", "actual", "matches"),
    [
        ("a: {b: 1}", {"a": {"b": 1, "c": 2}, "d": 3}, True),
        ("a: {b: 1}", {"a": {"b": 2}}, False),
        ("a: null", {}, False),
        ("a: [{k: 2}]", {"a": [{"k": 1}, {"k": 2, "x": 0}]}, True),
        ("a: [1, 3]", {"a": [1, 2]}, False),
        ("a: []", {"a": [1]}, False),
        ("a: true", {"a": 1}, False),
        ("a: 5", {"a": "5"}, False),
        ("a: '5'", {"a": "5"}, True),
        ("a: CS", {"a": "CSS"}, False),
        (
            "{key: NO, on: 2027-01-02, id: 007}",
            {"key": "NO", "on": "2027-01-02", "id": "007"},
            True,
        ),
        ("key: CS", '{"key": "CS"}', True),
        ("key: CS", "key: CS", False),
        ("id: '{{number}}'", {"id": 42}, True),
        ("id: 'CS-{{number}}'", {"id": "CS-43"}, False),
    ],
)
def test_subset(expected, actual, matches):
    assert Subset(expected).matches(actual, {"number": "42"}) is matches


@settings(derandomize=True, deadline=None, max_examples=50)
@given(DATA, DATA)
def test_a_value_includes_itself_whatever_else_it_holds(value, extra):
    assert Subset(json.dumps({"a": value})).matches({"a": value, "b": extra}, {})


def test_text_is_found_as_it_reads_and_not_as_json_escapes_it():
    assert Text('say "hi"').matches({"command": 'say "hi"'}, {})
    assert Text("caf\u00e9").matches("cafe\u0301", {})
    assert not Text("null").matches(None, {})


def test_a_remembered_value_is_no_pattern():
    assert Pattern("^{{key}}$").matches("a.c", {"key": "a.c"})
    assert not Pattern("^{{key}}$").matches("abc", {"key": "a.c"})


def test_filling_is_one_pass_and_can_be_escaped():
    assert fill(r"{{a}} {{ b }} \{{a}}", {"a": "{{b}}", "b": r"\1"}) == r"{{b}} \1 {{a}}"


def test_a_field_is_found_through_lists_and_json_text():
    value = {"body": '{"issues": [{"key": "CS-1"}]}'}
    assert field(value, "body.issues.0.key") == "CS-1"
    assert field(value, "body.issues.1.key") is None


@pytest.mark.parametrize(
    ("kind", "source", "message"),
    [
        (Text, "", "could not fail"),
        (Subset, "{}", "could not fail"),
        (Subset, "a: {{key}}", "put quotes around"),
        (Pattern, "(", "not a regular expression"),
    ],
)
def test_mistakes(kind, source, message):
    with pytest.raises(Mistake, match=message):
        kind(source)


def test_an_endless_search_is_given_up_in_a_runs_thread(monkeypatch):
    monkeypatch.setattr(regexes, "SECONDS", 0.05)
    with ThreadPoolExecutor(1) as pool:
        with pytest.raises(Mistake, match="a repeat within a repeat"):
            pool.submit(Pattern("^(a+)+$").matches, "a" * 60 + "!", {}).result()
        assert pool.submit(Pattern("é(b)").find, "\ud800éb", {}).result() == "b"
        assert not pool.submit(Pattern("^b").matches, "a\nb", {}).result()
