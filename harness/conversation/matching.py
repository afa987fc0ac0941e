"""What a step expects of a value: a text, a pattern or a YAML subset."""

import json
import re
from abc import ABC, abstractmethod
from typing import Any

import yaml

from ..gherkin.calls import NAME
from ..world import regexes
from ..world.matchers import composed, contains
from .errors import Mistake
from .values import PLACEHOLDER, Values, as_data, as_text, fill, placeholders, texts, world_names

JSON_NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][-+]?[0-9]+)?")
CONSTANTS = {"true": True, "false": False, "null": None, "~": None}


class Matcher(ABC):
    """Checks its own source when it is made, which is before any agent starts."""

    def __init__(self, source: str) -> None:
        if not source:
            raise Mistake("an empty text matches everything, so this check could not fail")
        self.source = source

    @abstractmethod
    def matches(self, value: Any, remembered: Values) -> bool: ...


class Text(Matcher):
    def matches(self, value: Any, remembered: Values) -> bool:
        wanted = fill(self.source, remembered)
        return any(contains(text, wanted) for text in texts(value))


class Pattern(Matcher):
    def __init__(self, source: str) -> None:
        super().__init__(source)
        try:
            self._compile(dict.fromkeys([*placeholders(source), *world_names(source)], "x"))
        except re.error as error:
            raise Mistake(f"/{source}/ is not a regular expression: {error}") from None

    def matches(self, value: Any, remembered: Values) -> bool:
        return self.find(value, remembered) is not None

    def find(self, value: Any, remembered: Values) -> str | None:
        """The first group of the first match, or all of the match if there is no group."""
        pattern = self._compile(remembered)
        for text in texts(value):
            if match := self._search(pattern, composed(text)):
                return (match[1] if pattern.groups else match[0]) or ""
        return None

    def _search(self, pattern: re.Pattern[str], text: str) -> re.Match[str] | None:
        try:
            return regexes.search(pattern.pattern, text, re.NOFLAG)
        except regexes.Endless as endless:  # which is not the same as no match
            raise Mistake(str(endless)) from None

    def _compile(self, remembered: Values) -> re.Pattern[str]:
        return re.compile(composed(fill(self.source, remembered, re.escape)))


class Subset(Matcher):
    """The value has at least these keys and these list items, at every depth."""

    def __init__(self, source: str) -> None:
        super().__init__(source)
        try:
            self._expected = yaml.load(source, _PlainLoader)
        except yaml.YAMLError as error:
            hint = ' (put quotes around a "{{placeholder}}")' if placeholders(source) else ""
            raise Mistake(f"this is not YAML: {getattr(error, 'problem', error)}{hint}") from None
        if self._expected in (None, {}):
            raise Mistake("this YAML is empty, so the check could not fail")

    def matches(self, value: Any, remembered: Values) -> bool:
        return _includes(value, self._expected, remembered)


class _PlainLoader(yaml.BaseLoader):
    """Calls hold JSON, so only JSON's types are read: `NO`, `007` and a date stay text."""

    def construct_scalar(self, node: Any) -> Any:
        text: str = node.value
        if node.style is not None:
            return text
        if JSON_NUMBER.fullmatch(text):
            return json.loads(text)
        return CONSTANTS.get(text.lower(), text)


def _includes(actual: Any, expected: Any, remembered: Values) -> bool:
    if isinstance(expected, dict):
        actual = as_data(actual)
        return isinstance(actual, dict) and all(
            as_text(key) in actual and _includes(actual[as_text(key)], part, remembered)
            for key, part in expected.items()
        )
    if isinstance(expected, list):
        actual = as_data(actual)
        if not isinstance(actual, list) or not expected:
            return bool(actual == expected)
        return all(any(_includes(item, part, remembered) for item in actual) for part in expected)
    if isinstance(expected, str):
        # What is remembered is text, even if it was a number.
        if PLACEHOLDER.fullmatch(expected) or NAME.fullmatch(expected):
            actual = as_text(actual)
        wanted = fill(expected, remembered)
        return isinstance(actual, str) and composed(actual) == composed(wanted)
    return bool(actual == expected) and isinstance(actual, bool) == isinstance(expected, bool)
