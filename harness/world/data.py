"""A text read as JSON or YAML, and compared by its values."""

import dataclasses
import json
import re
from collections.abc import Callable
from datetime import date
from itertools import islice, zip_longest
from typing import Any

from ..strict_yaml import BadYaml, parse_yaml
from .polling import Expect
from .showing import excerpt
from .subject import Subject
from .wildcards import ANY_TEXT, Expected

MOST_OTHERS = 200


@dataclasses.dataclass(repr=False)
class NotData:
    """What a text is that cannot be read, perhaps because it is still being written."""

    why: str

    def __repr__(self) -> str:
        return self.why


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(mapping := dict(pairs)) < len(pairs):
        raise ValueError("a key is given twice")
    return mapping


def _refuse(word: str) -> None:
    raise ValueError(f"{word} is not a number of JSON")


def parsed(text: str, language: str) -> Any:
    try:
        if language == "YAML":
            return parse_yaml(text)
        text = text.removeprefix("\ufeff")
        return json.loads(text, object_pairs_hook=_without_repeats, parse_constant=_refuse)
    except (ValueError, BadYaml, RecursionError) as error:
        return NotData(f"not {language} ({error}):\n{excerpt(text)}")


def written(text: str) -> Any:
    """YAML, or JSON, which YAML reads otherwise where it has a tab or a number such as 1e3."""
    value = parsed(text, "JSON")
    return parse_yaml(text) if isinstance(value, NotData) else value


def masked(seen: Any, wanted: Any) -> Any:
    """`seen`, with the wildcards of `wanted` in place of the values that they fit.

    Of all that `wanted` is silent on, only as much is left as a failure can show.
    """
    if isinstance(seen, dict) and wanted != ANY_TEXT:
        named = wanted if isinstance(wanted, dict) else {}
        others = set(islice((key for key in seen if key not in named), MOST_OTHERS))
        kept = (key for key in seen if key in named or key in others)
        return {key: masked(seen[key], named.get(key)) for key in kept}
    if isinstance(seen, list) and wanted != ANY_TEXT:
        items = wanted if isinstance(wanted, list) else []
        pairs = zip_longest(seen[: len(items) + MOST_OTHERS], items[: len(seen)])
        return [masked(item, wanted_item) for item, wanted_item in pairs]
    if wanted == ANY_TEXT:
        return seen if seen is None or isinstance(seen, NotData) else wanted
    if isinstance(seen, str) and isinstance(wanted, str) and ANY_TEXT in wanted:
        return wanted if Expected(wanted + "\n").fits(seen + "\n") else seen
    # YAML reads 2030-01-31 as a date, which JSON can only have as a string.
    return wanted if type(wanted) is date and seen == str(wanted) else seen


def compare(subject: Subject, language: str, wanted: Any, *, exactly: bool) -> None:
    source = subject.data or subject
    wait = not source.is_final()
    source.text()

    def observe() -> Any:
        text = source.read()
        return NotData("nothing") if text is None else masked(parsed(text, language), wanted)

    what, expect = f"{subject} as {language}", subject.host.expect
    if exactly:
        (expect if wait else Expect(0)).equal(what, observe, wanted)
    else:
        expect.includes(what, observe, wanted, wait=wait)


def value_in(subject: Subject, language: str, path: str) -> Subject:
    """A string as it is, and any other value as JSON."""
    source = subject.data or subject

    def look(give: Callable[[Any], str | None], otherwise: Callable[[str], str | None]) -> Any:
        if (text := source.read()) is None:
            return otherwise(source.instead())
        value = _at(parsed(text, language), path)
        return otherwise(value.why) if isinstance(value, NotData) else give(value)

    return Subject(
        subject.host,
        f'the {language} value "{path}" in {subject}',
        lambda: look(_as_text, lambda why: None),
        source.is_final,
        source.can_lose,
        lambda: look(lambda value: "", str),
    )


def _as_text(value: Any) -> str:
    if isinstance(value, dict | list | int | float | None):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def _at(value: Any, path: str) -> Any:
    for key in re.findall(r"[^.\[\]]+", path):
        if isinstance(value, NotData):
            break
        if isinstance(value, dict) and key in (by_text := {str(k): v for k, v in value.items()}):
            value = by_text[key]
        elif isinstance(value, list) and key.isdecimal() and int(key) < len(value):
            value = value[int(key)]
        else:
            return NotData(f'there is no "{key}" in {excerpt(_as_text(value))}')
    return value
