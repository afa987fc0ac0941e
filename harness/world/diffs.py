"""How a text differs from the expected one: briefly, and with nothing invisible."""

import difflib
from collections.abc import Iterator, Sequence

from .matchers import composed
from .revising import revised
from .showing import excerpt
from .wildcards import Expected, Line, Misfit, escaped, lines_back, lines_of

LONGEST_LINE = 300
CONTEXT = 3
# From the first difference on, this much is compared, and this many lines of that are shown.
MOST_COMPARED, MOST_LINES_COMPARED, MOST_LINES = 1_000_000, 600, 50


def diff(expected: Expected, text: str) -> str:
    """A wildcard that fits is no difference."""
    is_long = len(text) > MOST_COMPARED or text.count("\n") > MOST_LINES_COMPARED
    old: Sequence[Line]
    if expected.is_plain:
        position = lines_back(text, _alike(text, expected.written), CONTEXT + 1)
        old = Expected(expected.written[position : position + MOST_COMPARED]).lines
    elif is_long and (misfit := expected.misfit(text)):
        if misfit.is_anywhere:
            return _not_found(misfit, text)
        old, position = _from_first_difference(misfit, text)
    else:
        old, position = expected.lines, 0
    old = old[:MOST_LINES_COMPARED]
    seen = lines_of(text[position : position + MOST_COMPARED])[:MOST_LINES_COMPARED]
    new = revised(old, seen, lambda line: escaped(line, expected.fill))
    lines = list(_changes([line.written for line in old], new, text.count("\n", 0, position)))
    if not lines:
        is_unended = expected.written.endswith("\n") and not text.endswith("\n")
        return "no line break at its end" if is_unended else excerpt(text)
    if len(lines) > MOST_LINES:
        lines[MOST_LINES:] = ["and more differences"]
    if composed(text) != text or composed(expected.written) != expected.written:
        lines.append("one of the two has an accent as a character apart from its letter (NFD)")
    return "\n".join(["- expected, + seen", *lines])


def _not_found(misfit: Misfit, text: str) -> str:
    number = text.count("\n", 0, misfit.position) + 1
    lines = [f"- {_visible(line.written)}" for line in misfit.lines[:MOST_LINES]]
    return "\n".join([f"these lines are nowhere from line {number} on:", *lines])


def _from_first_difference(misfit: Misfit, text: str) -> tuple[Sequence[Line], int]:
    """With a few lines before it."""
    position, agreeing = misfit.position, 0
    for line in misfit.lines:
        end = text.find("\n", position)
        if end < 0 or not line.fits(text[position:end]):
            break
        position, agreeing = end + 1, agreeing + 1
    shown = min(agreeing, CONTEXT)
    return misfit.lines[agreeing - shown :], lines_back(text, position, shown)


def _alike(one: str, other: str) -> int:
    """For how many characters."""
    start, step = 0, 10_000
    while (part := one[start : start + step]) and other.startswith(part, start):
        start += len(part)
    pairs = enumerate(zip(part, other[start : start + step], strict=False), start)
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _changes(old: list[str], new: list[str], skipped: int) -> Iterator[str]:
    matcher = difflib.SequenceMatcher(None, old, new, autojunk=False)
    for group in matcher.get_grouped_opcodes(CONTEXT):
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
        shown += " ..."
    elif shown.endswith(" "):
        shown += "(ends in a space)"
    return f"(from column {start + 1}) ... {shown}" if start else shown
