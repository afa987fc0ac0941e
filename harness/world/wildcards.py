"""Exact text, in which `[..]` is any part of a line, and a line of `...` is any number of lines.

Each wildcard takes as little as it can and is never tried again, which is enough for wildcards of
these kinds. So the time grows with the text, however many of them there are.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from ..gherkin.calls import NAME

ANY_TEXT, ANY_LINES = "[..]", "..."
#: What stands for something else, unless it has a backslash before it.
SPECIAL = re.compile(rf"\\?(?:\[\.\.\]|{NAME.pattern})")
_DOTS = re.compile(r"\\*\.\.\.")
_LINE_OF_DOTS = re.compile(rf"\n{_DOTS.pattern}\n")
# A run of lines is searched for by this many of its first, since long patterns are slow to compile.
_LINES_SEARCHED_FOR = 32

#: Gives a text with its `${NAME}`s filled in.
Fill = Callable[[str], str]


class Line(NamedTuple):
    written: str
    #: The fixed texts around its wildcards. A line of `...` has none.
    pieces: tuple[str, ...]

    def fits(self, line: str) -> bool:
        if len(self.pieces) < 2:
            return self.pieces == (line,)
        first, *middle, last = self.pieces
        position, end = len(first), len(line) - len(last)
        if position > end or not line.startswith(first) or not line.endswith(last):
            return False
        for piece in middle:
            if (found := line.find(piece, position, end)) < 0:
                return False
            position = found + len(piece)
        return True

    def regex(self) -> str:
        first, *others = map(re.escape, self.pieces)
        if not others:
            return first
        return first + "".join(f"(?>.*?{piece})" for piece in others[:-1]) + f".*{others[-1]}"


class Misfit(NamedTuple):
    lines: Sequence[Line]
    #: Where in the text they had to be, or from where on.
    position: int
    is_anywhere: bool = False


def lines_of(text: str) -> list[str]:
    return text.removesuffix("\n").split("\n") if text else []


def escaped(line: str, fill: Fill) -> str:
    """Written so that it stands for itself."""

    def literal(special: re.Match[str]) -> str:
        return "\\" + special[0] if _has_meaning(special[0], fill) else special[0]

    return "\\" + line if _DOTS.fullmatch(line) else SPECIAL.sub(literal, line)


def _has_meaning(special: str, fill: Fill) -> bool:
    return special.endswith(ANY_TEXT) or fill(special) != special


class Expected:
    """The text may have one line break more at its end, unless what is written ends in one."""

    def __init__(self, written: str, fill: Fill = str) -> None:
        self.written, self.fill = written, fill

    @cached_property
    def is_plain(self) -> bool:
        if ANY_TEXT in self.written or "${" in self.written:
            return False
        return ANY_LINES not in self.written or not _LINE_OF_DOTS.search(f"\n{self.written}\n")

    @cached_property
    def lines(self) -> list[Line]:
        lines: list[Line] = []
        for written in lines_of(self.written):
            if ".." in written or "${" in written:
                lines += self._parse(written)
            else:
                lines.append(Line(written, (written,)))
        return lines

    @property
    def fits_anything(self) -> bool:
        return not self.is_plain and not any(line.pieces for line in self.lines)

    def fits(self, text: str) -> bool:
        is_unended = bool(text) and not text.endswith("\n")
        if is_unended and self.written.endswith("\n"):
            return False
        if self.is_plain:
            may_have_more = self.written and not self.written.endswith("\n")
            return text == self.written or bool(may_have_more and text == self.written + "\n")
        return self.misfit(text) is None

    def misfit(self, text: str) -> Misfit | None:
        """The first run of lines that does not fit."""
        if text and not text.endswith("\n"):
            text += "\n"
        first, *later = self._runs()
        position = _after(first, text, 0)
        if position is None or (not later and position < len(text)):
            return Misfit(self.lines[: len(first) + 1], 0)
        if not later:
            return None
        for run in later[:-1]:
            if (end := _after_next(run, text, position)) is None:
                return Misfit(run, position, is_anywhere=True)
            position = end
        start = max(position, lines_back(text, len(text), len(later[-1])))
        return None if _after(later[-1], text, start) == len(text) else Misfit(later[-1], start)

    def _runs(self) -> list[list[Line]]:
        """The lines before, between and after those of `...`."""
        runs: list[list[Line]] = [[]]
        for line in self.lines:
            if line.pieces:
                runs[-1].append(line)
            else:
                runs.append([])
        return runs

    def _parse(self, written: str) -> Iterator[Line]:
        if _DOTS.fullmatch(written):
            yield Line(written, () if written == ANY_LINES else (written[1:],))
            return
        pieces, position = [""], 0
        for special in SPECIAL.finditer(written):
            pieces[-1] += written[position : special.start()]
            position = special.end()
            if special[0] == ANY_TEXT:
                pieces.append("")
            elif special[0].startswith("\\") and _has_meaning(special[0], self.fill):
                pieces[-1] += special[0][1:]
            else:
                pieces[-1] += self.fill(special[0])
        pieces[-1] += written[position:]
        if any("\n" in piece for piece in pieces):  # a name stood for several lines
            filled = ANY_TEXT.join(
                "\n".join(escaped(line, self.fill) for line in piece.split("\n"))
                for piece in pieces
            )
            for line in filled.split("\n"):
                yield from self._parse(line)
        else:
            yield Line(written, tuple(pieces))


def _after(run: Sequence[Line], text: str, position: int) -> int | None:
    """Where these lines end, if they are at that position."""
    for line in run:
        end = text.find("\n", position)
        if end < 0 or not line.fits(text[position:end]):
            return None
        position = end + 1
    return position


def _after_next(run: Sequence[Line], text: str, position: int) -> int | None:
    """Where these lines end, the first time that they come from that position on."""
    if (end := _after(run, text, position)) is not None:
        return end
    head = run[:_LINES_SEARCHED_FOR]
    # A plain search is many times quicker than a pattern, so it skips what it can.
    latest = position
    for piece in {piece for line in head for piece in line.pieces}:
        if (found := text.find(piece, position)) < 0:
            return None
        latest = max(latest, found)
    position = max(position, lines_back(text, latest + 1, len(head) + 1))
    starts = re.compile("^(?=" + "".join(f"(?>{line.regex()}\n)" for line in head) + ")", re.M)
    for start in starts.finditer(text, position):
        if (end := _after(run, text, start.start())) is not None:
            return end
    return None


def lines_back(text: str, position: int, count: int) -> int:
    """The start of the line that many before the position, or else of the text."""
    for _ in range(count):
        position = text.rfind("\n", 0, max(position - 1, 0)) + 1
    return position
