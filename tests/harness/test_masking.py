import base64
import html
import json
import pprint
import shlex
from urllib.parse import quote, quote_plus

import pytest
from crewspec.conversation.values import excerpt
from crewspec.masking import Secrets
from crewspec.report.timeline import clipped
from hypothesis import given, settings
from hypothesis import strategies as st

ENCODINGS = [
    str,
    repr,
    json.dumps,
    html.escape,
    quote,
    quote_plus,
    shlex.quote,
    lambda text: json.dumps(json.dumps(text)),
    lambda text: json.dumps(html.escape(text)),
    lambda text: html.escape(json.dumps(text)),
    lambda text: html.escape(text).replace("&#x27;", "&#39;").replace("&quot;", "&#34;"),
    lambda text: json.dumps(text).replace("/", r"\/").replace("<", r"\u003c"),
    lambda text: repr(text.encode()),
    lambda text: pprint.pformat(text, width=8),
]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("aZ9 \n\"'\\/<>&%+=é😀", max_size=6))
def test_a_secret_is_masked_however_it_is_escaped(middle):
    secret = f"hush{middle}mum"
    for text in Secrets(values=[secret]).masked([encode(secret) for encode in ENCODINGS]):
        assert "hush" not in text
        assert "mum" not in text


@pytest.mark.parametrize("user", ["", "a:", "ab:", "abc:"])
def test_so_is_its_base64(user):
    encoded = base64.b64encode(f"{user}correct-horse".encode()).decode()
    assert len(Secrets(values=["correct-horse"]).masked(encoded).replace("***", "")) <= 12


def test_so_is_what_a_cut_leaves_of_it():
    secret = "sk-live-0123456789abcdef"
    cut = clipped(f"one {secret} and {secret} two", 40)
    assert Secrets(values=[secret]).masked(cut) == "one *** [… 21 more …] *** two"
    assert Secrets(values=[secret]).masked("sk-live-9 is another") == "sk-live-9 is another"
    quoted = 'a"b' + secret
    assert Secrets(values=[quoted]).masked(excerpt(quoted, 20)).startswith('"***… (')


def test_secrets_that_overlap_or_span_lines_go_whole_and_the_lines_stay():
    secrets = Secrets(values=["abcd12", "12wxyz", "first line\nsecond line"])
    text = "abcd12wxyz, first line\n  second line, second line"
    assert secrets.masked(text) == "***, ***\n, ***"


def test_a_reports_own_words_stay_but_nothing_of_a_tools_data_does():
    call = {"status": "passed", "line": 1234, "input": {"status": "passed", "passed": 1234}}
    assert Secrets(values=["passed", "1234"]).masked(call) == {
        "status": "passed",
        "line": 1234,
        "input": {"status": "***", "***": "***"},
    }


def test_a_name_that_only_ends_like_a_secret_does_not_hide_a_switch():
    secrets = Secrets(names=["PIN"])
    secrets.note(
        {"USE_TOKEN": "true", "SORT_KEY": "id", "PIN": 42, "api_key": "hush\n", "A": "bcde"}
    )
    assert secrets.values == {"42", "hush"}


@pytest.mark.parametrize(
    ("text", "values"),
    [
        (r'the variable "A_KEY" is "hu\"sh"', {'hu"sh'}),
        (r'a file "x" with "A_KEY=hush1\nB_KEY=hush2"', {"hush1", "hush2"}),
        (r'the shell runs "A_KEY=\"hu sh\" B_KEY=hush; make"', {"hu sh", "hush"}),
        ("A_KEY = 'hu sh'", {"hu sh"}),
        ("  A_KEY: hu sh  # why\n  other: {B_KEY: hush}", {"hu sh", "hush"}),
        ('A_KEY=$OTHER B_KEY=${OTHER}\n"C_KEY" is "<column>"\nD_KEY: null\nkey: name', set()),
        ('"A_KEY" is unset, and it says "missing B_KEY: set it"', set()),
    ],
)
def test_what_a_text_sets_is_known_before_it_runs(text, values):
    secrets = Secrets()
    secrets.note_written(text)
    assert secrets.values == values
