"""Text as Ruby and aruba read it: line ends, escapes, colours, patterns and command lines."""

import re

from ..world.polling import Mismatch

ESCAPES = {
    r"\n": "\n",
    r"\"": '"',
    r"\e": "\x1b",
    r"\033": "\x1b",
    r"\016": "\x0e",
    r"\017": "\x0f",
    r"\t": "\t",
}
# Colours, a prompt's marks around them, the bell and the shifts. One can uncover the next.
DECORATIONS = (r"\x1b\[[0-9]+(;[0-9]+)*m", r"\\[][]", r"[\x07\x0e\x0f]")
# Ruby keeps these to ASCII. A class may stand inside another, so they fit anywhere.
ASCII_CLASSES = {"w": "a-zA-Z0-9_", "d": "0-9", "s": r" \t\r\n\f\v"}
WORD_PART = re.compile(
    r"""'(?P<single>[^']*)'|"(?P<double>(?:[^"\\]|\\.)*)"|\\(?P<escaped>.)|(?P<bare>[^\s'"])""",
    re.DOTALL | re.ASCII,
)
WORD = re.compile(r"""(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|[^\s'"])++""", re.DOTALL | re.ASCII)


def chomped(text: str) -> str:
    """Without one line end."""
    return text.removesuffix("\n").removesuffix("\r")


def unescaped(text: str) -> str:
    """A backslash cannot be escaped, so one before any other character stays."""
    for written, meant in ESCAPES.items():
        text = text.replace(written, meant)
    return text


def undecorated(text: str) -> str:
    for decoration in DECORATIONS:
        text = re.sub(decoration, "", text)
    return text


def matches(text: str, pattern: str) -> bool:
    """By Oniguruma, from which Ruby's engine comes. A dot matches a line end too."""
    import onigurumacffi

    source = re.sub(r"\\(.)", _as_ruby_means_it, unescaped(pattern), flags=re.DOTALL)
    source = re.sub(r"\\u\{(\w+)\}", r"\\x{\1}", source)
    try:
        return onigurumacffi.compile(f"(?m){source}").search(text) is not None
    except onigurumacffi.OnigError as error:
        raise Mismatch("a regular expression as Ruby has them", f"{pattern} ({error})") from None


def _as_ruby_means_it(escape: re.Match[str]) -> str:
    letter = escape[1]
    if letter in "NOyY":  # mere letters to Ruby
        return letter
    if members := ASCII_CLASSES.get(letter.lower()):
        return f"[{members}]" if letter.islower() else f"[^{members}]"
    return escape[0]


def words_of(line: str) -> list[str]:
    """Not `shlex`, which keeps the backslash of "\\$" and refuses one at the end."""
    if WORD.sub("", line).strip():
        raise Mismatch("a command in which every quote is closed", line)
    return [WORD_PART.sub(_unquoted, word) for word in WORD.findall(line)]


def _unquoted(part: re.Match[str]) -> str:
    if part.lastgroup == "double":
        return re.sub(r'\\([$`"\\\n])', r"\1", part["double"])
    return part[0] if part["escaped"] == "\n" else part[part.lastgroup or 0]
