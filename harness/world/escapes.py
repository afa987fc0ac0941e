"""Text without what it says to a terminal."""

import re

# A control sequence, a title or link, or a change of character set or keypad.
ESCAPE_SEQUENCE = re.compile(
    r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[()][0-~]|[=>])"
)
CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def plain(text: str) -> str:
    return ESCAPE_SEQUENCE.sub("", text) if "\x1b" in text else text


def visible(text: str) -> str:
    """For a failure, which must not steer the terminal of whoever reads it."""
    return CONTROL.sub(lambda found: repr(found[0])[1:-1], plain(text))
