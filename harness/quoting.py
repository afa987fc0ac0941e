"""Text in double quotes, as a step has it."""

import re

QUOTED = r'"(?:[^"\\]|\\.)*"'
ESCAPES = {"n": "\n", "r": "\r", "t": "\t", "e": "\x1b", '"': '"', "\\": "\\"}


def unquote(quoted: str) -> str:
    return re.sub(r"\\(.)", lambda match: ESCAPES.get(match[1], match[0]), quoted[1:-1])


def escape(text: str) -> str:
    """As it has to be written between the quotes."""
    return text.translate({ord(meant): f"\\{letter}" for letter, meant in ESCAPES.items()})
