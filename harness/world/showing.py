"""Texts and their differences as a failure shows them: short, and with nothing invisible."""

import difflib
from collections.abc import Iterator

from .matchers import composed
from .revising import revised
from .wildcards import Expected, escaped, lines_of

MOST_SHOWN = 20_000
LONGEST_LINE = 300
CONTEXT = 3
# From the first difference on, this much is compared, and this many lines of that are shown.
MOST_COMPARED, MOST_LINES_COMPARED, MOST_LINES = 1_000_000, 2_000, 50


def excerpt(text: str) -> str:
    if len(text) > MOST_SHOWN:
        half, left_out = MOST_SHOWN // 2, len(text) - MOST_SHOWN
        text = f"{text[:half]}\n... {left_out} characters left out ...\n{text[-half:]}"
    return text.encode(errors="backslashreplace").decode()


def diff(expected: Expected, text: str) -> str:
    """A wildcard that fits is no difference."""
    skipped, position = _agreeing_start(expected, text)
    seen = lines_of(text[position : position + MOST_COMPARED])[:MOST_LINES_COMPARED]
    if expected.is_plain:
        old = Expected(expected.written[position : position + MOST_COMPARED]).lines
    else:
        old = expected.lines[skipped:]
    old = old[:MOST_LINES_COMPARED]
    new = revised(old, seen, lambda line: escaped(line, expected.fill))
    lines = list(_changes([line.written for line in old], new, skipped))
    if not lines:
        is_unended = expected.written.endswith("\n") and not text.endswith("\n")
        return "no line break at its end" if is_unended else excerpt(text)
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["and more differences"]
    if composed(text) != text or composed(expected.written) != expected.written:
        lines.append("one of the two has an accent as a character apart from its letter (NFD)")
    return "\n".join(["- expected, + seen", *lines])


def _agreeing_start(expected: Expected, text: str) -> tuple[int, int]:
    """How many lines and characters can be passed over, which leaves a few to show."""
    if expected.is_plain:
        position, step = 0, MOST_SHOWN
        while (part := text[position : position + step]) and expected.written.startswith(
            part, position
        ):
            position += len(part)
        position += _alike(part, expected.written[position : position + step])
    else:
        position = 0
        for line in expected.lines:
            end = text.find("\n", position)
            if end < 0 or not line.fits(text[position:end]):
                break
            position = end + 1
    for _ in range(CONTEXT + 1):
        position = max(text.rfind("\n", 0, position), 0)
    position += position > 0
    return text.count("\n", 0, position), position


def _alike(one: str, other: str) -> int:
    """For how many characters."""
    differing = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _changes(old: list[str], new: list[str], skipped: int) -> Iterator[str]:
    for group in difflib.SequenceMatcher(None, old, new).get_grouped_opcodes(CONTEXT):
        if first := skipped + group[0][1]:
            yield f"@ line {first + 1}"
        for kind, i, j, k, m in group:
            if kind == "equal":
                yield from (f"  {_visible(line)}" for line in old[i:j])
            else:
                alike = _alike(old[i], new[k]) if kind == "replace" else 0
                yield from (f"- {_visible(line, alike)}" for line in old[i:j])
                yield from (f"+ {_visible(line, alike)}" for line in new[k:m])


def _visible(line: str, differs_at: int = 0) -> str:
    start = (
        differs_at - LONGEST_LINE // 2 if LONGEST_LINE < differs_at + 20 <= len(line) + 20 else 0
    )
    part = line[start : start + LONGEST_LINE]
    shown = "".join(each if each.isprintable() else repr(each)[1:-1] for each in part)
    if len(line) > start + LONGEST_LINE:
        shown += " (and more)"
    elif shown.endswith(" "):
        shown += "(ends in a space)"
    return f"(from column {start + 1}) {shown}" if start else shown
