from datetime import UTC, datetime

from hypothesis import given, settings
from hypothesis import strategies as st

from groundcrew.dispatch.pull_requests import message
from groundcrew.dispatch.pull_requests.events import Conflict, Event
from groundcrew.forges.protocol import Check, Comment

PIECES = ["\n", "\r", "\r\n", "\x0b", "\x85", "\u2028", "\x1b[201~", "\x9b", "\0", "\u202e", "```"]
TEXTS = st.lists(st.sampled_from([*PIECES, "THEIRS"]), max_size=12).map("".join)


def comment(key, text):
    said = Comment(id=key, at=datetime.now(UTC), author=text, body=text, file=text, line=3)
    return Event(key, "api", said)


@settings(derandomize=True, max_examples=60, database=None, deadline=None)
@given(TEXTS)
def test_other_peoples_text_stays_quoted_and_drives_no_terminal(text):
    check = Check(id="1", name=text, summary=text, url=text, state="failed", commit="c" * 40)
    events = [comment("said", text), Event("red", "api", check)]
    told = message.compose(events, {"red": text}, "origin", "branch").text
    assert all(line.startswith("> ") for line in told.splitlines() if "THEIRS" in line)
    assert told.replace("\n", "").isprintable()


def test_a_flood_of_one_kind_hides_no_other_and_what_is_left_out_is_not_marked():
    events = [*(comment(str(n), "\n" * 5000 + "x" * 10**5) for n in range(100))]
    told = message.compose([*events, Event("conflict", "api", Conflict("main"))], {}, "o", "b")
    assert len(told.text) < message.MOST_CHARACTERS + 1000
    assert "conflict" in told.keys
    assert told.text.count("a comment says") == len(told.keys) - 1 < 100
