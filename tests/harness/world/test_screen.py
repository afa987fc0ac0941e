import random

import pytest
from crewspec.world.keys import sent_by
from crewspec.world.screen import Screen


def shown(*chunks):
    screen = Screen(10, 4, lambda reply: None)
    for chunk in chunks:
        screen.write(chunk)
        screen.text()
    return screen.text()


@pytest.mark.parametrize(
    ("sent", "text"),
    [
        ("a long line, wrapped\r\nnext", "a long line, wrapped\nnext"),
        ("0123456789\r\nnext", "0123456789\nnext"),
        ("012345678日本", "012345678日本"),
        ("❤️ after", "❤ after"),
        ("main\x1b[?1049h\x1b[Hother", "other"),
        ("main\x1b[?1049h\x1b[Hother\x1b[?1049l!", "main!"),
        ("\x1b[38:5:1ma\x1b[>4;2mb\x1b[>1uc\x1bP+q544e\x1b\\d\x1b]8;;x\x07e\x1b[?4m", "abcde"),
        ("a\x1b[3b", "aaaa"),
        ("a\r\nb\r\nc\x1b[2S", "c"),
        ("a\x1b7bc\x1b8X\x1b8Y", "aYc"),
        ("\x1b(0lqk\x1b(Bq", "┌─┐q"),
        ("abc\r\x1b[4hXY", "XYabc"),
        ("\x1b[?7l0123456789abc", "012345678c"),
        ("kept\x1b[3J", "kept"),
    ],
)
def test_it_shows_what_an_xterm_would_however_the_bytes_are_split(sent, text):
    data = sent.encode()
    assert shown(data) == text
    assert shown(*(data[n : n + 1] for n in range(len(data)))) == text


def test_it_says_where_its_cursor_is_without_being_looked_at():
    replies = []
    Screen(10, 4, replies.append).write(b"ab\x1b[6n")
    assert replies == [b"\x1b[1;3R"]


def test_no_bytes_break_it():
    pieces = [b"\x1b[", b"\x1b", b"?", b";", b"6", b"3", b"99", b"\xff", b"\n", "日".encode()]
    pieces += [bytes([letter]) for letter in b"@ABCDEGHJKLMPSTXbcdghlnrsu78"] + [b"\x1b["] * 9
    chance = random.Random(1)
    screen = Screen(10, 4, lambda reply: None)
    screen.write(b"".join(chance.choices(pieces, k=20_000)) + b"\x1b\\\x1b\\\x1bcend")
    assert screen.text() == "end"


@pytest.mark.parametrize(
    ("key", "sent"),
    [
        ("C-c", "\x03"),
        ("^D", "\x04"),
        ("M-x", "\x1bx"),
        ("-", "-"),
        ("^", "^"),
        ("down", "\x1b[B"),
        ("C-Left", "\x1b[1;5D"),
        ("F5", "\x1b[15~"),
        ("S-Tab", "\x1b[Z"),
        ("Dwon", None),
    ],
)
def test_keys(key, sent):
    assert sent_by(key) == sent
