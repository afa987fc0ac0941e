"""What a terminal would show for the bytes that it is sent. pyte is a VT102, and this adds what
programs expect of an xterm."""

import codecs
import contextlib
import functools
import re
import threading
from collections.abc import Callable
from typing import Any

import pyte
from pyte import modes
from pyte.charsets import LAT1_MAP
from wcwidth import wcwidth

# A control sequence, a string such as a title, or a short escape.
SEQUENCE = re.compile(
    r"(\x1b(?:\[[0-?]*[ -/]*[@-~]|[\]PX^_][^\x07\x1b]*(?:\x07|\x1b\\)|[ -/]*[0-~]))"
)
UNFINISHED = re.compile(r"\x1b(?:\[[0-?]*[ -/]*|[\]PX^_][^\x07\x1b]{0,99999}\x1b?|[ -/]*)\Z")
# pyte prints a part of any other sequence, or takes it for one of these. Colours are left out.
UNDERSTOOD = re.compile(r"\x1b(?:\[\??[\d;]{0,40}[@-ln-~]|[78DEHMc]|[()][0B])")
UNPRINTABLE = re.compile(r"[\x00-\x07\x10-\x1f\x7f-\x9f]")
QUESTION = re.compile(rb"\x1b\[(?:[56]n|0?c)")
NOT_A_COLOUR = re.compile(rb"\x1b(?:\[[\d;?]*[@-JL-ln-~]|[78Mc])")
LONGEST_BACKLOG = 1 << 17
ALTERNATE_SCREEN = {47, 1047, 1049}
# pyte keeps private modes shifted by five bits.
APPLICATION_KEYS = 1 << 5
# A cell left of the first, which holds a mark while the line goes on in the next.
GOES_ON = -1

_cell = functools.cache(pyte.screens.Char)


class _Xterm(pyte.Screen):
    def __init__(self, columns: int, lines: int, reply: Callable[[bytes], None]) -> None:
        super().__init__(columns, lines)
        self._reply = reply
        self._main_screen: dict[int, Any] | None = None
        self._saved, self._last_drawn = (0, 0), " "

    def write_process_input(self, data: str) -> None:
        self._reply(data.encode())

    def draw(self, data: str) -> None:
        is_usual = modes.DECAWM in self.mode and modes.IRM not in self.mode
        charset = self.g1_charset if self.charset else self.g0_charset
        if is_usual and charset is LAT1_MAP and data.isascii() and data.isprintable():
            self._draw_ascii(data)
        else:
            # One at a time, since pyte drops all that follows a character of no width.
            for character in data:
                self._make_room(wcwidth(character))
                super().draw(character)
        self._last_drawn = data[-1:] or self._last_drawn

    def _draw_ascii(self, data: str) -> None:
        """A row at a time, which is many times quicker than pyte."""
        drawn = 0
        while drawn < len(data):
            self._make_room(1)
            part = data[drawn : drawn + self.columns - self.cursor.x]
            self.buffer[self.cursor.y].update(enumerate(map(_cell, part), self.cursor.x))
            self.cursor.x += len(part)
            drawn += len(part)

    def _make_room(self, width: int) -> None:
        if self.cursor.x + width > self.columns and modes.DECAWM in self.mode:
            line = self.buffer[self.cursor.y]
            line[GOES_ON] = _cell("\\")
            line.update(dict.fromkeys(range(self.cursor.x, self.columns), _cell("")))
            self.next_line()

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        self.buffer[self.cursor.y].pop(GOES_ON, None)
        super().erase_in_line(how)

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        if how != 3:  # only the lines that have scrolled off
            super().erase_in_display(how)

    def delete_lines(self, count: int | None = None) -> None:
        self.rows()  # pyte does not move up a line that it has never touched
        super().delete_lines(count)

    def next_line(self) -> None:
        self.carriage_return()
        self.linefeed()

    def repeat(self, count: int) -> None:
        self.draw(self._last_drawn * (count or 1))

    def scroll_up(self, count: int) -> None:
        self._at_the_top(self.delete_lines, count)

    def scroll_down(self, count: int) -> None:
        self._at_the_top(self.insert_lines, count)

    def _at_the_top(self, change: Callable[[int], None], count: int) -> None:
        place = self.cursor.x, self.cursor.y
        self.cursor.y = self.margins.top if self.margins else 0
        change(count)
        self.cursor.x, self.cursor.y = place

    def save_cursor(self, *ignored: int) -> None:
        self._saved = self.cursor.x, self.cursor.y

    def restore_cursor(self, *ignored: int) -> None:
        self.cursor.x, self.cursor.y = self._saved

    def set_mode(self, *numbers: int, **kwargs: Any) -> None:
        if ALTERNATE_SCREEN.intersection(numbers) and self._main_screen is None:
            self._main_screen = dict(self.buffer)
            self._main_cursor = self.cursor.x, self.cursor.y
            self.buffer.clear()
        super().set_mode(*numbers, **kwargs)

    def reset_mode(self, *numbers: int, **kwargs: Any) -> None:
        if ALTERNATE_SCREEN.intersection(numbers) and self._main_screen is not None:
            self.buffer.clear()
            self.buffer.update(self._main_screen)
            self.cursor.x, self.cursor.y = self._main_cursor
            self._main_screen = None
        if 3 not in numbers:  # xterm does not clear the screen to go back to 80 columns
            super().reset_mode(*numbers, **kwargs)

    def rows(self) -> list[Any]:
        return [self.buffer[y] for y in range(self.lines)]


class _Stream(pyte.Stream):
    escape = {**pyte.Stream.escape, "E": "next_line"}
    csi = pyte.Stream.csi | {
        "S": "scroll_up",
        "T": "scroll_down",
        "b": "repeat",
        "s": "save_cursor",
        "u": "restore_cursor",
    }


class Screen:
    """It is drawn only when it is looked at, or asked something, since drawing is slow."""

    def __init__(self, columns: int, lines: int, reply: Callable[[bytes], None]) -> None:
        self._xterm = _Xterm(columns, lines, reply)
        self._stream = _Stream(self._xterm)
        self._stream.use_utf8 = False  # or it would ignore the character set that draws boxes
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._backlog = bytearray()
        self._unfinished = ""
        self._lock = threading.Lock()

    def write(self, data: bytes) -> None:
        with self._lock:
            self._backlog += data.replace(b"\0", b"")
            is_asked = QUESTION.search(self._backlog, max(0, len(self._backlog) - len(data) - 3))
            if is_asked or len(self._backlog) > LONGEST_BACKLOG:
                self._draw()

    def text(self) -> str:
        """A line that was wrapped is one line. No line ends in a space."""
        with self._lock:
            self._draw()
            columns, text = range(self._xterm.columns), ""
            for row in self._xterm.rows():
                text += "".join(row[x].data for x in columns)
                if row[GOES_ON].data == " ":
                    text = text.rstrip(" ") + "\n"
        return text.strip("\n")

    @property
    def wants_application_keys(self) -> bool:
        with self._lock:
            self._draw()
            return APPLICATION_KEYS in self._xterm.mode

    def _draw(self) -> None:
        text = self._unfinished + self._decoder.decode(self._without_what_scrolls_off())
        self._backlog = bytearray()
        unfinished = UNFINISHED.search(text)
        self._unfinished = unfinished[0] if unfinished else ""
        for piece in SEQUENCE.split(text.removesuffix(self._unfinished)):
            if UNDERSTOOD.fullmatch(piece):
                # pyte raises these for arguments that a real terminal ignores.
                with contextlib.suppress(TypeError, UnboundLocalError, AssertionError):
                    self._stream.feed(piece)
            elif not SEQUENCE.fullmatch(piece):
                self._stream.feed(UNPRINTABLE.sub("", piece))

    def _without_what_scrolls_off(self) -> bytearray:
        start, *last_lines = self._backlog.rsplit(b"\n", 2 * self._xterm.lines + 1)
        if len(last_lines) <= 2 * self._xterm.lines or NOT_A_COLOUR.search(start):
            return self._backlog
        self._unfinished = ""
        self._decoder.reset()
        return self._backlog[len(start) :]
