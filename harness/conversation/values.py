"""Remembered values: finding them in structured data, and putting them into later text."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

NAME = re.compile(r"[a-z][a-z0-9_]*")
PLACEHOLDER = re.compile(r"(\\?)\{\{ *([A-Za-z][\w-]*) *\}\}")
_WORLD_NAME = re.compile(r"(\\?)(\$\{[\w-]+(?::[^}]+)?\})")
_EITHER = re.compile(f"{PLACEHOLDER.pattern}|{_WORLD_NAME.pattern}")
_NOT_FOR_A_TERMINAL = re.compile("[\x7f-\x9f\u2028\u2029]")
RUN_ID = "run_id"

Values = Mapping[str, str]


class NotRemembered(Exception):
    def __init__(self, name: str) -> None:
        super().__init__(f'no value was found for "{name}"')


def placeholders(text: str) -> list[str]:
    return [name for escaped, name in PLACEHOLDER.findall(text) if not escaped]


def world_names(text: str) -> list[str]:
    """Each as it is written: `${name}`."""
    return [name for escaped, name in _WORLD_NAME.findall(text) if not escaped]


def fill(text: str, values: Values, quote: Callable[[str], str] = str) -> str:
    """One pass, so a value that itself looks like a placeholder stays as it is."""

    def replacement(match: re.Match[str]) -> str:
        if match[0].startswith("\\"):
            return quote(match[0][1:])
        name = match[2] or match[4]
        if name not in values:
            raise NotRemembered(name)
        return quote(values[name])

    return _EITHER.sub(replacement, text)


def as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def as_one_line(value: Any) -> str:
    """JSON, in which no text can pass for the words around it, or for a key that is pressed."""
    text = json.dumps(value, ensure_ascii=False)
    return _NOT_FOR_A_TERMINAL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def parse_json(text: str) -> Any:
    """JavaScript writes half an emoji where it has cut a string, and that could not be stored."""
    return json.loads(json.dumps(json.loads(text), ensure_ascii=False).encode(errors="replace"))


def as_data(value: Any) -> Any:
    """Tools often answer with JSON inside a string."""
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            return parse_json(value)
    return value


def texts(value: Any) -> Iterator[str]:
    """Each string inside a value as it really reads, without JSON's escapes; then the whole."""
    if value is not None:
        if not isinstance(value, str):
            yield from _strings(value)
        yield as_text(value)


def field(value: Any, path: str) -> Any:
    """The part of a value at a path such as `issues.0.key`, or None."""
    for key in path.split("."):
        value = as_data(value)
        if isinstance(value, dict):
            value = value.get(key)
        elif isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            return None
    return value


def excerpt(value: Any, limit: int = 300) -> str:
    """A value on one line, for a message."""
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= limit else f"{text[:limit]}… ({len(text):,} characters)"


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)
