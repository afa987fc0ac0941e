"""Text without what it says to a terminal."""

import re

# A control sequence, a title or link, or a change of character set or keypad.
ESCAPE_SEQUENCE = re.compile(
    r"\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\)|[()][0-~]|[=>])"
)


def plain(text: str) -> str:
    return ESCAPE_SEQUENCE.sub("", text) if "\x1b" in text else text
