"""What has to be known of sh to put values into a line, and to run a simple one without it."""

import re
import shlex
from collections.abc import Callable

from ..gherkin.calls import NAME

#: A shell runs these itself, though a program may have the same name.
BUILT_INS = frozenset(
    re.findall(
        r"\S+",
        """alias bg cd command echo false fc fg getopts hash jobs kill local printf pwd read test
        true type ulimit umask unalias wait""",
    )
)
# Words that mean the same to a shell as to `shlex`, of which the first is not an assignment.
SIMPLE = re.compile(r"""[\w./+-]+(?: +(?:[\w./+,:=@%-]|'[^'\0]*'|"[^"$`\\\0]*")+)*""")
QUOTING = re.compile(
    r"""(?P<escape>\\[^$])
    | (?P<comment>(?<!\S)\#[^\n]*)
    | (?P<single>'[^']*')
    | (?P<double>"(?:[^"\\]|\\.)*")
    | (?P<here><<-?\ *(?P<quoted>['"\\]?)(?P<end>\w+)\b.*?\n\t*(?P=end)$)
    | (?P<bare>\$\{[\w-]+(?::[^}]+)?\})""",
    re.VERBOSE | re.DOTALL | re.MULTILINE,
)


def simple_words(line: str) -> list[str] | None:
    """None if a shell would do more with the line than to split it and start a program."""
    if not SIMPLE.fullmatch(line):
        return None
    words = shlex.split(line) if "'" in line or '"' in line else line.split()
    return None if words[0] in BUILT_INS else words


def filled(line: str, expand: Callable[[str], str]) -> str:
    """With a value for each known `${NAME}`, quoted for its place, so that it stays one text."""

    def fill(part: re.Match[str]) -> str:
        def value(name: re.Match[str]) -> str:
            text = expand(name[0])
            return text if text == name[0] else _quoted_for(part, text)

        return part[0] if part["comment"] else NAME.sub(value, part[0])

    return QUOTING.sub(fill, line) if "${" in line else line


def _quoted_for(part: re.Match[str], text: str) -> str:
    if part["single"]:
        return text.replace("'", r"'\''")
    if part["double"]:
        return re.sub(r'[$`"\\]', r"\\\g<0>", text)
    if part["here"]:
        return text if part["quoted"] else re.sub(r"[$`\\]", r"\\\g<0>", text)
    return shlex.quote(text)
