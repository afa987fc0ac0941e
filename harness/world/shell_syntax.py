"""What has to be known of sh to put values into a line, and to run a simple one without it."""

import re
import shlex
from collections.abc import Callable

from ..gherkin.calls import NAME
from .polling import Mismatch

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
_ANYWHERE = rf"\\[^$]|(?P<name>{NAME.pattern})|(?P<ticks>`[^`]*`)|(?P<opens>\$\()"
#: What matters to quoting in each kind of place.
TOKENS = {
    "code": _ANYWHERE
    + r"""|(?<!\S)#[^\n]*|(?P<single>'[^']*')|(?P<double>")|(?P<group>\()|(?P<closes>\))"""
    + r"""|(?P<here><<-? *(?P<raw>['"\\]?)(?P<end>\w+)['"]?)(?P<rest>[^\n]*)"""
    + r"(?P<body>.*?\n\t*(?P=end)$)",
    "double quotes": _ANYWHERE + '|(?P<closes>")',
    "a here-document": _ANYWHERE,
}
QUOTED_FOR: dict[str, Callable[[str], str]] = {
    "code": shlex.quote,
    "double quotes": lambda text: re.sub(r'[$`"\\]', r"\\\g<0>", text),
    "a here-document": lambda text: re.sub(r"[$`\\]", r"\\\g<0>", text),
}


def simple_words(line: str) -> list[str] | None:
    """None if a shell would do more with the line than to split it and start a program."""
    if not SIMPLE.fullmatch(line):
        return None
    words = shlex.split(line) if "'" in line or '"' in line else line.split()
    return None if words[0] in BUILT_INS else words


def filled(line: str, expand: Callable[[str], str], place: str = "code") -> str:
    """With a value for each known `${NAME}`, quoted for its place, so that it stays one text."""
    if "${" not in line:
        return line
    places, pieces, position = [place], [], 0
    while token := re.compile(TOKENS[places[-1]], re.DOTALL | re.MULTILINE).search(line, position):
        pieces += [line[position : token.start()], _filled_token(token, expand, places[-1])]
        position = token.end()
        if token.lastgroup in ("opens", "group", "double"):
            places.append("double quotes" if token.lastgroup == "double" else "code")
        elif token.lastgroup == "closes" and len(places) > 1:
            places.pop()
    return "".join(pieces) + line[position:]


def _filled_token(token: re.Match[str], expand: Callable[[str], str], place: str) -> str:
    def with_values(quote: Callable[[str], str]) -> str:
        def value(name: re.Match[str]) -> str:
            text = expand(name[0])
            return text if text == name[0] else quote(text)

        return NAME.sub(value, token[0])

    match token.lastgroup:
        case "name":
            return with_values(QUOTED_FOR[place])
        case "single":
            return with_values(lambda text: text.replace("'", r"'\''"))
        case "ticks":
            return with_values(_needing_no_quotes)
        case "body":
            body = token["body"]
            body = expand(body) if token["raw"] else filled(body, expand, "a here-document")
            return token["here"] + filled(token["rest"], expand) + body
    return token[0]


def _needing_no_quotes(text: str) -> str:
    if shlex.quote(text) != text:
        raise Mismatch("$(...) in place of `...`, in which a value cannot be quoted", text)
    return text
