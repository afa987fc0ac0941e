"""Writing overrides into the text of a pyproject.toml, and taking them out again.

An entry in `override-dependencies` lifts every bound on a package's version, and one in `sources`
says which file it is. uv applies that source to the user's own overrides too, so they stay as they
are. What was added and replaced is recorded in a comment, which outlives `.packs/`.
"""

import re
import tomllib
from collections.abc import Mapping, Sequence
from typing import Any, Literal

import msgspec
import tomlkit
from packaging.utils import canonicalize_name
from tomlkit.items import Array, InlineTable

from .archives import is_copy
from .installer import value_at

RECORD = "# crewspec local-packages --off reads this line: "
_RECORD_LINE = re.compile(f"^{re.escape(RECORD)}(.*)\n?", re.MULTILINE)

_ADDED = "  # added by crewspec local-packages"
#: One of our headers, with no key under it.
_EMPTY_TABLE = re.compile(rf"\n\[tool\.uv[.\w]*\]{_ADDED}\n(?=(\s|#.*+)*+(\[|\Z))")

_OVERRIDES = ("tool", "uv", "override-dependencies")
_SOURCES = ("tool", "uv", "sources")


class _Record(msgspec.Struct):
    version: Literal[1]
    overrides: list[str]
    #: For each key in `sources`, the TOML that the user had there.
    sources: dict[str, str | None] = {}
    created: list[tuple[str, ...]] = []


def with_overrides(text: str, requirements: Sequence[str], paths: Mapping[str, str]) -> str:
    """Add the requirements, and a source for each package. The text must hold none of ours."""
    record = _Record(1, list(requirements))
    expected = tomllib.loads(text)
    for path in (("tool",), ("tool", "uv"), _OVERRIDES, _SOURCES):
        kind, called = (list, "an array") if path == _OVERRIDES else (dict, "a table")
        if path in (_OVERRIDES, _SOURCES) and value_at(expected, path) is None:
            record.created.append(path)
        if not isinstance(value_at(expected, path[:-1]).setdefault(path[-1], kind()), kind):
            raise ValueError(f"{'.'.join(path)} must be {called}")
    spelling = {str(canonicalize_name(key)): key for key in value_at(expected, _SOURCES)}
    sources = {spelling.get(name, name): {"path": wheel} for name, wheel in paths.items()}
    value_at(expected, _OVERRIDES).extend(requirements)
    value_at(expected, _SOURCES).update(sources)

    edited = _with_lf(text)
    document = tomlkit.parse(edited)
    for key in sources:
        theirs = value_at(document, (*_SOURCES, key))
        record.sources[key] = None if theirs is None else tomlkit.dumps({key: theirs})
    if _OVERRIDES in record.created:
        edited = _updated(edited, _OVERRIDES[:-1], {_OVERRIDES[-1]: list(requirements)})
    else:
        value_at(document, _OVERRIDES).extend(requirements)
        edited = document.as_string()
    edited = _updated(edited, _SOURCES, sources)

    if _parsed(edited) != expected:
        raise ValueError("its uv settings cannot be edited as they are; put them under [tool.uv]")
    return _with_line_ends_of(text, f"{RECORD}{msgspec.json.encode(record).decode()}\n{edited}")


def without_overrides(text: str) -> str:
    """Undo `with_overrides`, except where the user has since written a value of their own."""
    tomllib.loads(text)
    line = _RECORD_LINE.search(text)
    if line is None:
        return text
    record = msgspec.json.decode(line[1], type=_Record)
    document = tomlkit.parse(_without_own_lines(_with_lf(text), record))

    overrides = value_at(document, _OVERRIDES) or []
    for requirement in record.overrides:
        if places := [index for index, entry in enumerate(overrides) if entry == requirement]:
            del overrides[places[-1]]
    for key, theirs in record.sources.items():
        if is_copy(value_at(document, (*_SOURCES, key, "path"))):
            if theirs is None:
                del value_at(document, _SOURCES)[key]
            else:
                value_at(document, _SOURCES)[key] = tomlkit.parse(theirs)[key]
    for path in record.created:
        created = value_at(document, path)
        # Deleting a table that has a header would take the comments after it along.
        if isinstance(created, Array | InlineTable) and not created:
            del value_at(document, path[:-1])[path[-1]]

    edited = _EMPTY_TABLE.sub("", document.as_string()).replace(_ADDED, "")
    return _with_line_ends_of(text, edited)


def _without_own_lines(text: str, record: _Record) -> str:
    """Take whole lines out as text: tomlkit can drop a table that it empties, comments and all."""
    text = _RECORD_LINE.sub("", text)
    if _OVERRIDES in record.created:
        line = tomlkit.dumps({_OVERRIDES[-1]: record.overrides})
        text = text.replace(f"{_ADDED}\n{line}", f"{_ADDED}\n")
    for key in (key for key, theirs in record.sources.items() if theirs is None):
        found = re.search(rf'{_ADDED}\n({re.escape(key)} = {{path = "(.*)"}}\n)', text)
        if found and is_copy(found[2]):
            text = text[: found.start(1)] + text[found.end(1) :]
    return text


def _updated(text: str, table: Sequence[str], values: Mapping[str, Any]) -> str:
    """Set keys in a table: under a new header at the end, or else where the table already is."""
    inline = {key: _inline(value) for key, value in values.items()}
    appended = f"{text}\n[{'.'.join(table)}]{_ADDED}\n{tomlkit.dumps(inline)}"
    if _parsed(appended) is not None:
        return appended
    document = tomlkit.parse(text)
    if value_at(document, table) is None:
        value_at(document, table[:-1])[table[-1]] = _inline(values)
    else:
        value_at(document, table).update(inline)
    return document.as_string()


def _inline(value: Any) -> Any:
    if not isinstance(value, Mapping):
        return value
    table = tomlkit.inline_table()
    table.update({key: _inline(inner) for key, inner in value.items()})
    return table


def _parsed(text: str) -> dict[str, Any] | None:
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError:
        return None


def _is_crlf(text: str) -> bool:
    return 0 < text.count("\r\n") == text.count("\n")


def _with_lf(text: str) -> str:
    """tomlkit ends the lines that it adds with LF, whatever the other lines have."""
    return text.replace("\r\n", "\n") if _is_crlf(text) else text


def _with_line_ends_of(original: str, edited: str) -> str:
    return edited.replace("\n", "\r\n") if _is_crlf(original) else edited
