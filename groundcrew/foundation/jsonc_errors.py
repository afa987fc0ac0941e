"""Turns the complaints of the JSON parser and validator into messages that say what to do."""

import re
from collections.abc import Iterator
from pathlib import Path

import msgspec
import pyjson5
from msgspec import inspect

from groundcrew.foundation.errors import did_you_mean


def explain(error: Exception, path: Path, text: str, shape: type) -> str:
    if isinstance(error, pyjson5.Json5Exception):
        return _syntax_error(error, path, text)
    problems = _problems(pyjson5.decode(text), inspect.type_info(shape), "")
    return f"{path}: {next(problems, error)}"


def _syntax_error(error: pyjson5.Json5Exception, path: Path, text: str) -> str:
    if not text.strip():
        return f"{path} is empty. It must hold one JSON object."
    near = re.search(r"near (\d+)", error.message or "")
    offset = max(int(near[1]) - 1, 0) if near else len(text.rstrip())
    line = text.count("\n", 0, offset) + 1
    column = offset - text.rfind("\n", 0, offset)
    problem = (
        "what opens here is never closed"
        if isinstance(error, pyjson5.Json5EOF)
        else f"unexpected {text[offset : offset + 1]!r}"
    )
    return (
        f"{path}:{line}:{column}: not valid JSON: {problem}. Look for a missing comma, quote or "
        f"bracket at or before line {line}."
    )


def _problems(value: object, expected: inspect.Type, key: str) -> Iterator[str]:
    """Walks the document itself, since msgspec's own paths leave out the keys of a mapping."""
    match expected:
        case inspect.Metadata():
            yield from _problems(value, expected.type, key)
        case inspect.UnionType() if expected.includes_none and len(expected.types) == 2:
            if value is not None:
                given = next(t for t in expected.types if not isinstance(t, inspect.NoneType))
                yield from _problems(value, given, key)
        case inspect.StructType() if isinstance(value, dict):
            yield from _object_problems(value, expected, f"{key}." if key else "")
        case inspect.DictType() if isinstance(value, dict):
            for name, item in value.items():
                yield from _problems(item, expected.value_type, f"{key}.{name}")
        case inspect.ListType() if isinstance(value, list):
            for index, item in enumerate(value):
                yield from _problems(item, expected.item_type, f"{key}[{index}]")
        case _:
            if wanted := _unmet(value, expected):
                found = msgspec.json.encode(value).decode()[:60]
                yield f"{key or 'the file'} must be {wanted}, not {found}."


def _object_problems(
    value: dict[str, object], expected: inspect.StructType, prefix: str
) -> Iterator[str]:
    fields = {field.encode_name: field for field in expected.fields}
    for name, item in value.items():
        if name in fields:
            yield from _problems(item, fields[name].type, prefix + name)
        elif expected.forbid_unknown_fields:
            fix = did_you_mean(name, fields) or f" Remove it; known here: {', '.join(fields)}."
            yield f"unknown key {prefix}{name}.{fix}"
    for name, field in fields.items():
        if field.required and name not in value:
            yield f"{prefix}{name} is missing. Add it."


def _unmet(value: object, expected: inspect.Type) -> str | None:
    match expected:
        case inspect.StrType() if not isinstance(value, str):
            return "text in quotes"
        case inspect.StrType(min_length=1) if not value:
            return "some text"
        case inspect.BoolType() if not isinstance(value, bool):
            return "true or false"
        case inspect.IntType() if type(value) is not int:
            return "a whole number"
        case inspect.IntType(ge=int(least)) if isinstance(value, int) and value < least:
            return f"at least {least}"
        case inspect.LiteralType() if value not in expected.values:
            return " or ".join(f'"{choice}"' for choice in expected.values)
        case inspect.ListType():
            return "a list in [brackets]"
        case inspect.DictType() | inspect.StructType():
            return "an object in {braces}"
    return None
