"""An expected text for what a command printed, with wildcards for all that would not last."""

import re
import time
from collections.abc import Callable, Sequence

from ...world.wildcards import ANY_LINES, ANY_TEXT, Expected, escaped, lines_of
from .takes import PLACES, with_names

# Until a line is written, these stand for wildcards and names. None is left in a text by then.
WILD, WILD_LINES, PLACE_MARKS = "\0", "\1", ("\2", "\3")
MOST_LINES, LONGEST_LINE = 40, 200
WORDS = re.compile(r"\w+|.")
CLOCKS_AND_DURATIONS = (
    r"(?<![\w:])\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?: ?(?:[AP]M|[+-]\d\d:?\d\d)|Z| UTC)?(?![\d:])",
    r"\b\d+(?:\.\d+)? ?(?:[nuµm]s|s|secs?|seconds?)\b",
)
#: Longest first. What they give for today will be another text tomorrow.
DATE_FORMATS = (
    *("%Y-%m-%dT[0-9:.]+Z?", "%Y[-/.]?%m[-/.]?%d", "%m/%d/(%Y|%y)", "%d[-/.]%m[-/.](%Y|%y)"),
    *("(%B|%b) +0?{day}", "0?{day} (%B|%b)", "%A", "%a", "%B", "%b", "%Y"),
)

#: A text, and what fills in the names of the world that it was printed in.
Sample = tuple[str, Callable[[str], str]]


def pattern_for(
    samples: Sequence[Sample], typed: str, most_lines: int, paths: Sequence[str] = ()
) -> list[str] | None:
    """Lines that fit every sample, or None if nothing that lasts is left to check.

    A date or a time that is in what was `typed` is data, and stays. `paths` are files that
    another machine has elsewhere.
    """
    fleeting = _fleeting(paths)
    first, *others = (_marked(sample, fleeting, typed, most_lines) for sample in samples)
    for other in others:
        first = _common_lines(first, other)
    if not any(character.isprintable() and character != " " for character in "".join(first)):
        return None
    lines = [_written(line, samples[0][1]) for line in first]
    fits_all = all(Expected(as_text(lines), fill).fits(text) for text, fill in samples)
    return lines if fits_all else None


def as_text(lines: Sequence[str]) -> str:
    """A last line break is allowed for, unless the line before it is empty."""
    return "\n".join(lines) + ("" if lines[-1] else "\n")


def _fleeting(paths: Sequence[str]) -> re.Pattern[str]:
    dates = [
        time.strftime(form.format(day=today.tm_mday), today)
        for form in DATE_FORMATS
        for today in (time.localtime(), time.gmtime())
    ]
    return re.compile(
        "|".join([rf"\b(?:{'|'.join(dates)})\b", *CLOCKS_AND_DURATIONS, *map(re.escape, paths)])
    )


def _marked(sample: Sample, fleeting: re.Pattern[str], typed: str, most_lines: int) -> list[str]:
    text, fill = sample
    lines = lines_of(text)
    marked = []
    for line in lines[:most_lines]:
        kept = "".join(each if _can_be_written(each) else WILD for each in line[: LONGEST_LINE * 2])
        kept = with_names(kept, fill, PLACE_MARKS).replace("<unique>", WILD)
        if max(len(kept), len(line) // 2) > LONGEST_LINE:
            kept = kept[: LONGEST_LINE // 2] + WILD
        marked.append(fleeting.sub(lambda found: found[0] if found[0] in typed else WILD, kept))
    return marked + [WILD_LINES] * (len(lines) > most_lines)


def _can_be_written(character: str) -> bool:
    """A byte that is not UTF-8 has become U+FFFD."""
    return character == "\t" or (character.isprintable() and character != "\ufffd")


def _common_lines(one: list[str], other: list[str]) -> list[str]:
    if len(one) == len(other) and (WILD_LINES in one) == (WILD_LINES in other):
        return list(map(_common_words, one, other))
    return _common_ends(one, other, WILD_LINES)


def _common_words(one: str, other: str) -> str:
    if WILD_LINES in (one, other):
        return WILD_LINES
    ones, others = WORDS.findall(one), WORDS.findall(other)
    if len(ones) != len(others):
        return "".join(_common_ends(ones, others, WILD))
    return "".join(a if a == b else WILD for a, b in zip(ones, others, strict=True))


def _common_ends(one: list[str], other: list[str], between: str) -> list[str]:
    head = _alike_at_first(one, other)
    tail = _alike_at_first(one[head:][::-1], other[head:][::-1])
    return [*one[:head], between, *one[len(one) - tail :]]


def _alike_at_first(one: list[str], other: list[str]) -> int:
    shorter = min(len(one), len(other))
    return next((at for at in range(shorter) if one[at] != other[at]), shorter)


def _written(line: str, fill: Callable[[str], str]) -> str:
    if line == WILD_LINES:
        return ANY_LINES
    # A backslash would make the wildcard or the name after it stand for itself.
    line = re.sub(rf"\\+[{WILD}{''.join(PLACE_MARKS)}]", WILD, line)
    line = escaped(re.sub(rf"{WILD}([ ,.:-]*{WILD})+", WILD, line), fill)
    for mark, name in zip((WILD, *PLACE_MARKS), (ANY_TEXT, *PLACES), strict=True):
        line = line.replace(mark, name)
    return line
