"""The todo.txt format: which lines are tasks, what they say, and what they are called."""

from __future__ import annotations

import re
from hashlib import blake2s

BYTE_ORDER_MARK = b"\xef\xbb\xbf"

_DATE = r"\d{4}-\d\d-\d\d"
_PREFIX = re.compile(
    rf"\s*(?:(?P<done>x)\s+(?:{_DATE}\s+)?)?(?:\((?P<priority>[A-Za-z])\)\s+)?(?:{_DATE}\s+)*"
)
_MAY_MATTER = re.compile(rb"repos?:|agent:|@crew|id:", re.IGNORECASE)
_TAG = re.compile(
    rf"""(?<!\S)(?ai:
        (?P<opt_in>@crew)
      | crew:(?P<outcome>delivered|failed|stopped)
      | t:(?P<threshold>{_DATE})
      | (?P<key>repos?|agent|blocked|id):(?!//)(?u:(?P<value>(?:[^\s,]+|,\s*(?=[^\s:]+(?!\S))|,)*+))
    )(?!\S)""",
    re.VERBOSE,
)
_OUTCOME_TAG = re.compile(r"\s?(?<!\S)(?ai:crew:(?:delivered|failed|stopped))(?!\S)")
_NOT_BLOCKED = ("no", "false", "0")
_ID_WORDS = re.compile(r"[a-z0-9]+")


class Line:
    """One line that has a tag of ours. `raw` leaves out the line ending."""

    def __init__(self, number: int, offset: int, raw: bytes) -> None:
        self.number, self.offset, self.raw = number, offset, raw
        self.id = self.agent = self.outcome = self.threshold = self.mistake = ""
        self.repos: list[str] = []
        self.blockers: list[str] = []
        self.is_task = False

        text = raw.decode(errors="replace")
        prefix = _PREFIX.match(text)
        assert prefix  # every part of it is optional
        self.done = bool(prefix["done"])
        self.priority = ord("Z") - ord(prefix["priority"].upper()) + 1 if prefix["priority"] else 0
        self.title = " ".join(_TAG.sub(self._take_tag, text[prefix.end() :]).split())
        self.stamped = bool(self.id)
        if text.lstrip().startswith("X "):
            self.mistake = 'starts with "X": write "x" if it is done, or reword it'

    def _take_tag(self, tag: re.Match[str]) -> str:
        if tag["opt_in"]:
            self.is_task = True
        elif tag["outcome"]:
            self.outcome = tag["outcome"].lower()
        elif tag["threshold"]:
            self.threshold = tag["threshold"]
        else:
            return self._take_values(tag)
        return ""

    def _take_values(self, tag: re.Match[str]) -> str:
        key = tag["key"].lower()
        values = tag["value"].replace(",", " ").split()
        if not values:
            if key != "id":  # "fix the order id: it overflows" is prose, and harmless as such
                self.mistake = f'has "{tag[0]}" with no value: drop the space after it, or reword'
            return tag[0]
        if key == "blocked":
            self.blockers += [value for value in values if value.lower() not in _NOT_BLOCKED]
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

    def tagged(self, outcome: str = "") -> bytes:
        """This line with its id stamped on it, and `outcome`, if any, as its only crew: tag."""
        text = self.raw.decode(errors="surrogateescape")
        body = text.rstrip()
        trailing_space = text[len(body) :]
        if outcome != self.outcome:
            body = _OUTCOME_TAG.sub("", body)
        if not self.stamped:
            body += f" id:{self.id}"
        if outcome and outcome != self.outcome:
            body += f" crew:{outcome}"
        return (body + trailing_space).encode(errors="surrogateescape")


def parse(content: bytes, wanted: re.Pattern[bytes] = _MAY_MATTER) -> list[Line]:
    """The tasks, and any other line with an id, since a task may be blocked by it."""
    lines = []
    offset = len(BYTE_ORDER_MARK) if content.startswith(BYTE_ORDER_MARK) else 0
    for number, raw in enumerate(content[offset:].splitlines(keepends=True), start=1):
        if wanted.search(raw):
            line = Line(number, offset, raw.rstrip(b"\r\n"))
            if line.is_task or line.id:
                lines.append(line)
        offset += len(raw)
    _name_unstamped(lines)
    return lines


def parse_for(content: bytes, task_id: str) -> list[Line]:
    """At least the lines that have this id. Once it is stamped, the others need not be read."""
    lines = parse(content, re.compile(re.escape(task_id.encode(errors="replace"))))
    stamped = [line for line in lines if line.stamped and line.id == task_id]
    return stamped or parse(content)


def _name_unstamped(lines: list[Line]) -> None:
    """Name lines by what they say, so that stamping one renames no other.

    Copies of a line are numbered, open ones first: a ticked-off copy higher up must not take over
    the id of a task that is about to be claimed.
    """
    taken = {line.id for line in lines}
    copies: dict[str, int] = {}
    for line in sorted(lines, key=lambda line: line.done):
        if line.stamped:
            continue
        stem = _content_id(line)
        while not line.id or line.id in taken:
            copies[stem] = copy = copies.get(stem, 0) + 1
            line.id = stem if copy == 1 else f"{stem}-{copy}"
        taken.add(line.id)


def _content_id(line: Line) -> str:
    content = "\n".join([line.title, line.agent, *line.repos])
    digest = blake2s(content.encode(), digest_size=3).hexdigest()
    words = "-".join(_ID_WORDS.findall(line.title[:60].lower())[:3])[:20].rstrip("-")
    return f"{words}-{digest}" if words else digest
