"""Width, colour and wrapping for the reports that people read."""

import os
import sys
from contextlib import suppress
from typing import Literal

import msgspec

from groundcrew.foundation.text import one_line, printable

Style = Literal["plain", "bold", "dim", "red", "green", "yellow", "cyan"]

DEFAULT_COLUMNS = 80
UNWRAPPED = sys.maxsize
_NARROWEST = 40
_CODES: dict[Style, int] = {"bold": 1, "dim": 2, "red": 31, "green": 32, "yellow": 33, "cyan": 36}


class Page:
    """Lines of output. Whatever is put on it is shown as text, never acted on by the terminal."""

    def __init__(self, width: int, *, colour: bool, height: int = 0) -> None:
        self.width = max(width, _NARROWEST)
        self.height = height
        self.lines: list[str] = []
        self._colour = colour

    @classmethod
    def for_stdout(cls, piped_width: int = DEFAULT_COLUMNS) -> "Page":
        if not sys.stdout.isatty():
            return cls(piped_width, colour=False)
        width = height = 0
        with suppress(OSError):
            width, height = os.get_terminal_size(sys.stdout.fileno())
        colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
        return cls(width or DEFAULT_COLUMNS, colour=colour, height=height)

    @property
    def scrolls(self) -> bool:
        """Whether its first lines will have left the terminal by the time that it is all shown."""
        return 0 < self.height <= len(self.lines)

    def heading(self, text: str, style: Style = "bold") -> None:
        if self.lines:
            self.lines.append("")
        self.paragraph(text, style=style)

    def row(self, *cells: tuple[str, int, Style], rest: str = "", indent: int = 2) -> None:
        """Cells padded to their widths and never cut, then as much of `rest` as fits."""
        line, used = " " * indent, indent
        for text, width, style in cells:
            text = one_line(text)
            padding = " " * (max(width - columns(text), 0) + 2)
            line += self._paint(text, style) + padding
            used += columns(text) + len(padding)
        self.lines.append((line + clipped(one_line(rest), self.width - used)).rstrip())

    def paragraph(
        self, text: str, *, lead: str = "", lead_style: Style = "plain", style: Style = "plain"
    ) -> None:
        """Wrapped under the end of `lead`. A word is never split, so paths can still be copied."""
        lead = printable(lead)
        margin, indent = self._paint(lead, lead_style), columns(lead)
        for line in _wrapped(printable(text), self.width - indent):
            self.lines.append((margin + self._paint(line, style)).rstrip())
            margin = " " * indent

    def verbatim(self, text: str, *, indent: int, style: Style = "plain") -> None:
        """For a command to copy, which is neither wrapped nor cut."""
        self.lines.append(" " * indent + self._paint(printable(text).replace("\n", "\\n"), style))

    def code(self, line: str, style: Style) -> None:
        """A line of a file, which keeps its tabs."""
        self.lines.append(self._paint("\t".join(map(printable, line.split("\t"))), style))

    def quote(self, lines: list[str], *, indent: int) -> None:
        for line in lines:
            shown = clipped(f"| {one_line(line)}", self.width - indent)
            self.verbatim(shown, indent=indent, style="dim")

    def show(self) -> None:
        print("\n".join(self.lines))

    def _paint(self, text: str, style: Style) -> str:
        painted = self._colour and style != "plain" and text
        return f"\x1b[{_CODES[style]}m{text}\x1b[0m" if painted else text


def print_json(value: object) -> None:
    print(msgspec.json.format(msgspec.json.encode(value)).decode())


def columns(text: str) -> int:
    """How wide a terminal draws it."""
    return len(text) if text.isascii() else sum(map(_character_columns, text))


def clipped(text: str, width: int) -> str:
    if columns(text) <= width:
        return text
    kept, room = "", width - 1
    for character in text:
        room -= columns(character)
        if room < 0:
            break
        kept += character
    return f"{kept.rstrip()}…" if width > 1 else ""


def _character_columns(character: str) -> int:
    import unicodedata

    if unicodedata.category(character) in ("Mn", "Me", "Cf"):
        return 0
    return 2 if unicodedata.east_asian_width(character) in "WF" else 1


def _wrapped(text: str, width: int) -> list[str]:
    lines = []
    for paragraph in text.split("\n"):
        words: list[str] = []
        used = -1
        for word in paragraph.split():
            used += 1 + columns(word)
            if words and used > width:
                lines.append(" ".join(words))
                words, used = [], columns(word)
            words.append(word)
        lines.append(" ".join(words))
    return lines
