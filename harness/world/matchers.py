"""What the words of a check mean. Each has one meaning, whatever text it is used on.

`mentions` and `shows` match whole words, in any letter case and spacing. `contains`, `holds`,
`was given` and `with` match exactly that text, anywhere.
"""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence

from ..gherkin.calls import NAME
from ..gherkin.spelling import word_edges
from . import regexes


def composed(text: str) -> str:
    """An accent may be one character or two, depending on who typed it."""
    return unicodedata.normalize("NFC", text)


def contains(text: str, part: str) -> bool:
    return composed(part) in composed(text)


def count_lines(text: str) -> int:
    return text.count("\n") + (text[-1:] not in ("", "\n"))


def mentions(text: str, phrase: str) -> bool:
    """Whole words, in any letter case and spacing: "T-1" is not mentioned by "T-10"."""
    return bool(_as_words(phrase).search(composed(text)))


def _as_words(phrase: str) -> re.Pattern[str]:
    phrase = composed(phrase).strip()
    before, after = word_edges(phrase)
    # Nor is a number mentioned by a longer one: "1.2" by "1.2.3", or "5" by "0.5".
    before += r"(?<!\d\.)" if phrase[:1].isdecimal() else ""
    after += r"(?!\.\d)" if phrase[-1:].isdecimal() else ""
    # A terminal echoes Ctrl-C as "^C", right before whatever is printed next.
    before = rf"(?:{before}|(?<=\^[A-Z]))"
    words = r"\s+".join(map(re.escape, phrase.split()))
    # Looking back only once the first letter has been found makes a long search quicker.
    first = re.escape(phrase[:1])
    start = f"{first}(?<={before}{first})"
    return re.compile(start + words.removeprefix(first) + after, re.IGNORECASE)


class Matcher(ABC):
    """A claim about a text, in terms of some phrases."""

    #: What such a text has, as in "mention of [...]".
    wording: str

    @abstractmethod
    def holds(self, text: str, phrases: Sequence[str]) -> bool: ...

    def deciding(self, text: str, phrases: Sequence[str]) -> list[str]:
        """The phrases to name when the check fails."""
        return list(phrases)

    def is_empty(self, phrase: str) -> bool:
        return not phrase.strip()

    def filled(self, phrase: str, expand: Callable[[str], str]) -> str:
        return expand(phrase)


class _MentionsAll(Matcher):
    wording = "mention of"

    def holds(self, text: str, phrases: Sequence[str]) -> bool:
        return all(mentions(text, phrase) for phrase in phrases)

    def deciding(self, text: str, phrases: Sequence[str]) -> list[str]:
        return [phrase for phrase in phrases if not mentions(text, phrase)] or list(phrases)


class _MentionsAny(Matcher):
    wording = "mention of one of"

    def holds(self, text: str, phrases: Sequence[str]) -> bool:
        return any(mentions(text, phrase) for phrase in phrases)

    def deciding(self, text: str, phrases: Sequence[str]) -> list[str]:
        return [phrase for phrase in phrases if mentions(text, phrase)] or list(phrases)


class _MentionsInOrder(Matcher):
    wording = "mention, in this order, of"

    def holds(self, text: str, phrases: Sequence[str]) -> bool:
        text, position = composed(text), 0
        for phrase in phrases:
            if not (found := _as_words(phrase).search(text, position)):
                return False
            position = found.end()
        return True


class _MentionsOnOneLine(Matcher):
    wording = "mention, on one line, of"

    def holds(self, text: str, phrases: Sequence[str]) -> bool:
        lines: Iterable[str] = composed(text).splitlines()
        for phrase in phrases:
            lines = filter(_as_words(phrase).search, lines)
        return any(lines)


class _ContainsAll(Matcher):
    wording = "text"

    def holds(self, text: str, phrases: Sequence[str]) -> bool:
        return all(contains(text, phrase) for phrase in phrases)

    def deciding(self, text: str, phrases: Sequence[str]) -> list[str]:
        return [phrase for phrase in phrases if not contains(text, phrase)] or list(phrases)

    def is_empty(self, phrase: str) -> bool:
        return not phrase


class _ContainsAny(_ContainsAll):
    def holds(self, text: str, phrases: Sequence[str]) -> bool:
        return any(contains(text, phrase) for phrase in phrases)

    def deciding(self, text: str, phrases: Sequence[str]) -> list[str]:
        return [phrase for phrase in phrases if contains(text, phrase)] or list(phrases)


class _Matches(Matcher):
    wording = "match for"

    def holds(self, text: str, phrases: Sequence[str]) -> bool:
        return all(self._is_in(composed(text), composed(phrase)) for phrase in phrases)

    def _is_in(self, text: str, regex: str) -> bool:
        found = regexes.search(regex, text)
        # To Python, one more line starts after the last line break, and `^$` would find it.
        return found is not None and not (text.endswith("\n") and found.start() == len(text))

    def is_empty(self, phrase: str) -> bool:
        """Such as `warning|` or `x*`, which find nothing at all in any text."""
        return all(re.search(phrase, text) for text in ("", "\0", "a 1\nB"))

    def filled(self, phrase: str, expand: Callable[[str], str]) -> str:
        return NAME.sub(lambda name: re.escape(expand(name[0])), phrase)


MATCHES = _Matches()
MENTIONS_ALL, MENTIONS_ANY = _MentionsAll(), _MentionsAny()
MENTIONS_IN_ORDER, MENTIONS_ON_ONE_LINE = _MentionsInOrder(), _MentionsOnOneLine()
CONTAINS_ALL, CONTAINS_ANY = _ContainsAll(), _ContainsAny()
