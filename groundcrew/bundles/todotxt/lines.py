"""The todo.txt format: which lines are tasks, what they say, and what they are called."""

from __future__ import annotations

import re
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

BYTE_ORDER_MARK = b"\xef\xbb\xbf"

_DATE = r"\d{4}-\d\d-\d\d"
_STAGE = "running|delivered|failed|stopped"
_RUN_ID = "r_[0-9a-f]{8}"
_PREFIX = re.compile(
    r"\s*(?=(?P<perhaps_done>X|\#+|(?:[-*] )?\[[xX]\])\s|)"
    rf"(?:(?P<done>x)\s+(?:{_DATE}\s+)?)?(?:\((?P<priority>[A-Za-z])\)\s+)?(?:{_DATE}\s+)*"
)
_MAY_MATTER = (b"repo", b"agent:", b"@crew", b"id:")
_TAG = re.compile(
    rf"""(?<!\S)(?ai:
        (?P<opt_in>@crew)
      | crew:(?P<stage>{_STAGE})
      | run:(?P<run>{_RUN_ID})
      | t:(?P<threshold>{_DATE})
      | (?P<key>repos?|agent|blocked|after|id):(?!//)
        (?u:(?P<value>(?:[^\s,]+|,\s*(?=[^\s:]+(?!\S))|,)*+))
    )(?!\S)""",
    re.VERBOSE,
)
_STAGE_TAG = rf"\s?(?<!\S)(?ai:crew:(?:{_STAGE}))(?!\S)"
_RUN_TAG = rf"\s?(?<!\S)(?ai:run:{_RUN_ID})(?!\S)"
_NOT_BLOCKED = ("no", "false", "0")
_ID_WORDS = re.compile(r"[a-z0-9]+")


class Line:
    """One line that has a tag of ours. `raw` leaves out the line ending."""

    def __init__(self, number: int, offset: int, raw: bytes) -> None:
        self.number, self.offset, self.raw = number, offset, raw
        self.id = self.agent = self.stage = self.run = self.threshold = self.mistake = ""
        # The id that it would have had, but for the copy of it in done.txt.
        self.archived_as = ""
        self.repos: list[str] = []
        self.blockers: list[str] = []
        self.after: list[str] = []
        self.is_task = False

        text = raw.decode(errors="replace")
        prefix = _PREFIX.match(text)
        assert prefix  # every part of it is optional
        self.done = bool(prefix["done"])
        self.priority = ord("Z") - ord(prefix["priority"].upper()) + 1 if prefix["priority"] else 0
        self.title = " ".join(_TAG.sub(self._take_tag, text[prefix.end() :]).split())
        self.stamped = bool(self.id)
        if mark := prefix["perhaps_done"]:
            self.mistake = f'starts with "{mark}": write "x" if it is done, or reword it'
        elif "\ufffd" in text and text.encode() != raw:
            self.mistake = "is not UTF-8: save the file as UTF-8"

    def _take_tag(self, tag: re.Match[str]) -> str:
        if tag["opt_in"]:
            self.is_task = True
        elif tag["stage"]:
            self.stage = tag["stage"].lower()
        elif tag["run"]:
            self.run = tag["run"].lower()
        elif tag["threshold"]:
            self.threshold = tag["threshold"]
        else:
            return self._take_values(tag)
        return ""

    def _take_values(self, tag: re.Match[str]) -> str:
        key = tag["key"].lower()
        values = tag["value"].replace(",", " ").split()
        if not values:
            if key not in ("id", "after"):  # "fix the order id: it overflows" is harmless prose
                self.mistake = f'has "{tag[0]}" with no value: drop the space after it, or reword'
            self.is_task |= key.startswith("repo")
            return tag[0]
        if key == "blocked":
            self.blockers += [value for value in values if value.lower() not in _NOT_BLOCKED]
        elif key == "after":
            self.after += values
        elif key == "id":
            self.id = values[0]
            return " ".join(values[1:])
        elif key == "agent":
            self.is_task, self.agent = True, values[0]
            return " ".join(values[1:])
        else:
            self.is_task = True
            self.repos = list(dict.fromkeys(self.repos + values))
        return ""

    @property
    def content(self) -> str:
        """What it asks for, whatever its place, priority and dates."""
        return "\n".join([self.title, self.agent, *self.repos])

    def tagged(self, stage: str, run_id: str = "") -> bytes:
        """This line with its id stamped on it, and `stage`, if any, as its only crew: tag.

        A line that has an id already gets `run_id`, if any, as its only run: tag.
        """
        text = self.raw.decode(errors="surrogateescape")
        body = text.rstrip()
        trailing_space = text[len(body) :]
        if stage != self.stage:
            body = re.sub(_STAGE_TAG, "", body)
        if not self.stamped:
            body += f" id:{self.id}"
        elif re.fullmatch(_RUN_ID, run_id):
            body = f"{re.sub(_RUN_TAG, '', body)} run:{run_id}"
        if stage and stage != self.stage:
            body += f" crew:{stage}"
        return (body + trailing_space).encode(errors="surrogateescape")

    def ticked_off(self, today: str) -> bytes:
        """As the format has it: an x and the day, with the priority moved into a tag."""
        text = self.raw.decode(errors="surrogateescape").lstrip()
        if priority := re.match(r"\(([A-Za-z])\)\s+", text):
            text = f"{text[priority.end() :].rstrip()} pri:{priority[1].upper()}"
        return f"x {today} {text}".encode(errors="surrogateescape")


def parse(content: bytes, retired_ids: Iterable[str]) -> list[Line]:
    """The tasks, and any other line with an id, since a task may be blocked by it."""
    lines = _read(content, _MAY_MATTER)
    _name_unstamped(lines, retired_ids)
    return lines


def stamped(content: bytes, task_id: str = "") -> list[Line]:
    """The lines with this id stamped on them, or with any. It is quicker than `parse`."""
    lines = _read(content, (f"id:{task_id}".encode(errors="replace").lower(),))
    return [line for line in lines if line.stamped and task_id in ("", line.id)]


def _read(content: bytes, clues: tuple[bytes, ...]) -> list[Line]:
    lines = []
    has_clue = re.compile(b"|".join(map(re.escape, clues))).search
    offset = len(BYTE_ORDER_MARK) if content.startswith(BYTE_ORDER_MARK) else 0
    for number, raw in enumerate(content[offset:].splitlines(keepends=True), start=1):
        if has_clue(raw.lower()):
            line = Line(number, offset, raw.rstrip(b"\r\n"))
            if line.is_task or line.id:
                lines.append(line)
        offset += len(raw)
    return lines


def _name_unstamped(lines: list[Line], retired_ids: Iterable[str]) -> None:
    """Name lines by what they say, so that stamping one renames no other.

    Copies of a line are numbered, open ones first: a ticked-off copy higher up must not take over
    the id of a task that is about to be claimed.
    """
    in_file = {line.id for line in lines}
    archived = set(retired_ids) - in_file
    taken = in_file | archived
    copies: dict[str, int] = {}
    for line in sorted(lines, key=lambda line: line.done):
        if line.stamped:
            continue
        stem = _content_id(line)
        while not line.id or line.id in taken:
            line.archived_as = line.id if line.id in archived else ""
            copies[stem] = copy = copies.get(stem, 0) + 1
            line.id = stem if copy == 1 else f"{stem}-{copy}"
        taken.add(line.id)


def _content_id(line: Line) -> str:
    digest = f"{crc32(line.content.encode()) & 0xFFFFFF:06x}"
    words = "-".join(_ID_WORDS.findall(line.title[:60].lower())[:3])[:20].rstrip("-")
    return f"{words}-{digest}" if words else digest
