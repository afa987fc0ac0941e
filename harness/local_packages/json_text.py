"""Changing one member of a JSON text, and leaving every other character as it is."""

import json
import re
from collections.abc import Sequence
from typing import NamedTuple

_DECODER = json.JSONDecoder()
_GAP = re.compile(r"[\s,:]*")


class _Member(NamedTuple):
    key: str
    start: int
    value_start: int
    end: int


def put(text: str, path: Sequence[str], value: object) -> str:
    """Replace the value at the path, or add it last to its object, laid out like the rest."""
    opening, members, closing = _object_at(text, path[:-1])
    newline, indent = _layout(text)
    margin = newline + indent * len(path)
    if members:
        before = text[: members[-1].start]
        margin = before[len(before.rstrip()) :]
    written = json.dumps(value, indent=indent if "\n" in margin else None, ensure_ascii=False)
    written = written.replace("\n", margin)
    if old := _named(members, path[-1]):
        return text[: old.value_start] + written + text[old.end :]
    member = f"{margin}{json.dumps(path[-1], ensure_ascii=False)}: {written}"
    if members:
        return f"{text[: members[-1].end]},{member}{text[members[-1].end :]}"
    return text[: opening + 1] + member + newline + indent * (len(path) - 1) + text[closing:]


def remove(text: str, path: Sequence[str]) -> str:
    """Take out the member at the path, with the comma and the space that `put` gave it."""
    opening, members, closing = _object_at(text, path[:-1])
    member = _named(members, path[-1])
    if member is None:
        return text
    if len(members) == 1:
        return text[: opening + 1] + text[closing:]
    if member is members[0]:
        return text[: member.start] + text[members[1].start :]
    return text[: members[members.index(member) - 1].end] + text[member.end :]


def _layout(text: str) -> tuple[str, str]:
    """The line end and one level of indent, both empty for a text on one line."""
    found = re.match(r"\s*\{\s*?(\r?\n)([ \t]*)\"", text)
    return (found[1], found[2]) if found else ("", "")


def _named(members: list[_Member], key: str) -> _Member | None:
    # Of a repeated key, parsers keep the last.
    return next((member for member in reversed(members) if member.key == key), None)


def _object_at(text: str, path: Sequence[str]) -> tuple[int, list[_Member], int]:
    """Where the object at the path opens, its members, and where it closes."""
    opening = text.index("{")
    if path:
        member = _named(_object_at(text, path[:-1])[1], path[-1])
        if member is None:
            raise KeyError(path[-1])
        opening = member.value_start
    members = []
    position = _after_gap(text, opening + 1)
    while text[position] != "}":
        key, key_end = _DECODER.raw_decode(text, position)
        value_start = _after_gap(text, key_end)
        _, end = _DECODER.raw_decode(text, value_start)
        members.append(_Member(key, position, value_start, end))
        position = _after_gap(text, end)
    return opening, members, position


def _after_gap(text: str, position: int) -> int:
    gap = _GAP.match(text, position)
    return gap.end() if gap else position
