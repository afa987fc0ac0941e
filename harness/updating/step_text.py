"""Putting another expected text in a step, and leaving every other byte of its file as it is."""

import re
from collections.abc import Sequence

from ..pasted import respaced_gherkin
from ..quoting import QUOTED, escape, unquote
from ..world.expectations import CannotUpdate, doc_string_text

# As Python reads a text file, and so as Gherkin has counted the lines.
_LINE = re.compile(r"[^\r\n]*(?:\r\n|\r|\n)|[^\r\n]+")
_FENCE = re.compile(r'(\s*)("""|```)')
_UNWRITABLE = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1a\x1c-\x1f\x7f\ud800-\udfff]")
MOST_WRITTEN = 100_000
_USE_GOLDEN = "check it against a golden file"
_CHANGED = "the feature file has changed since it was read"


def lines_in(text: str) -> list[str]:
    """With their endings."""
    return _LINE.findall(text)


def rewritten(
    lines: Sequence[str], number: int, old: str, new: str, *, in_doc_string: bool
) -> tuple[int, int, str]:
    """For the step on that line: the range of `lines` to replace, and what with."""
    if len(new) > MOST_WRITTEN:
        raise CannotUpdate(f"the text is too long for a feature file; {_USE_GOLDEN}")
    if found := _UNWRITABLE.search(new):
        raise CannotUpdate(f"a feature file cannot hold {found[0]!a}; {_USE_GOLDEN}")
    if number > len(lines):
        raise CannotUpdate(_CHANGED)
    if in_doc_string:
        return _doc_string(lines, number, old, new)
    return number - 1, number, _quoted(lines[number - 1], old, new)


def _quoted(line: str, old: str, new: str) -> str:
    found = list(re.finditer(QUOTED, line))
    as_read = re.findall(QUOTED, respaced_gherkin([line])[0])
    if not found or unquote(as_read[-1]) != old:
        raise CannotUpdate(_CHANGED)
    start, end = found[-1].span()
    # There are several ways to write a backslash or a tab, and a line that stays keeps its own.
    parts = re.findall(r"((?:[^\\]|\\[^n])*)\\n", line[start + 1 : end - 1] + "\\n")
    as_it_was = {unquote(f'"{part}"'): part for part in parts}
    inner = "\\n".join(as_it_was.get(part, escape(part)) for part in new.split("\n"))
    return f'{line[:start]}"{inner}"{line[end:]}'


def _doc_string(lines: Sequence[str], number: int, old: str, new: str) -> tuple[int, int, str]:
    if "\r" in new or "\x1b" in new or new == "\n":
        what = "a lone empty line" if new == "\n" else r"\r or \e"
        raise CannotUpdate(f"a doc string cannot hold {what}; use quotes, or {_USE_GOLDEN}")
    fences = ((at, found) for at in range(number, len(lines)) if (found := _FENCE.match(lines[at])))
    start, opening = next(fences, (0, None))
    end = next((at for at, each in fences if opening and each[2] == opening[2]), None)
    if not opening or end is None:
        raise CannotUpdate(_CHANGED)
    indent, fence = opening.groups()
    hidden = "".join("\\" + mark for mark in fence)

    def meaning(line: str) -> str:
        content = line.rstrip("\r\n")
        is_indented = not content[: len(indent)].strip()
        return (content[len(indent) :] if is_indented else content.lstrip()).replace(hidden, fence)

    body = lines[start + 1 : end]
    if doc_string_text("\n".join(map(meaning, body))) != old:
        raise CannotUpdate(_CHANGED)
    if hidden in new:
        raise CannotUpdate(f"a doc string cannot hold {hidden}; use quotes, or {_USE_GOLDEN}")
    ending = lines[start][len(lines[start].rstrip("\r\n")) :]
    unused: dict[str, list[str]] = {}
    for line in reversed(body):
        unused.setdefault(meaning(line), []).append(line)

    def written(line: str) -> str:
        if unused.get(line):
            return unused[line].pop()
        return (indent + line.replace(fence, hidden) if line else "") + ending

    content = new.removesuffix("\n").split("\n") if new else []
    return start + 1, end, "".join(map(written, content))
