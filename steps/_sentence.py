"""The pattern language of steps, small enough to be shown to authors as it is.

"{name}"          text in double quotes, in which \\" \\\\ \\n \\r \\t and \\e are escapes
{name:d}          a whole number
{name:f}          a number, such as 2 or 0.5
{name:list}       "a", "b" and "c": one or more texts
{name:text}       a text to check, such as the output or the file "a.txt"
{name:rest}       the rest of the line
{name:this|that}  one of these phrases
{name?phrase}     a phrase that may be there; the argument says whether it is
[ ... ]           an optional part, whose arguments are None without it
"""

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal

from pytest_bdd.parsers import StepParser

from ._quoting import QUOTED, unquote
from ._subjects import SUBJECT, Text

Kind = Literal["Given", "When", "Then"]
DocKind = Literal[
    "text", "exact", "yaml", "data", "answer", "script", "attempts", "record", "event"
]
#: Whether a step fails unless its command exits 0; or a function of its arguments that says so.
MustSucceed = bool | Callable[[Mapping[str, Any]], bool]

TOKEN = re.compile(r'"\{(?P<text>\w+)\}"|\{(?P<name>\w+)(?P<mark>[:?])(?P<spec>[^}]+)\}|[\w ]+|.')


class Texts(list[str]):
    """The argument for `{name:list}`."""

    def __init__(self, listed: str) -> None:
        super().__init__(unquote(quoted) for quoted in re.findall(QUOTED, listed))
        joints = re.sub(QUOTED, "", listed)
        #: Whether they were joined by "or"; and whether by "and" as well, which is ambiguous.
        self.are_alternatives = " or " in joints
        self.are_mixed = self.are_alternatives and " and " in joints


def _longest_fixed_words(pattern: str) -> str:
    """A text that every match contains."""
    depth, longest = 0, ""
    for token in TOKEN.finditer(pattern):
        if token[0] == "[":
            depth += 1
        elif token[0] == "]":
            depth -= 1
        elif not depth and not token.lastgroup:
            longest = max(longest, token[0], key=len)
    return longest


#: For each type of argument: what it matches, how that is converted, and how it is shown.
TYPES: dict[str, tuple[str, Callable[[str], Any], str]] = {
    "d": (r"-?\d+", int, "<{}>"),
    "f": (r"\d+(?:\.\d+)?", float, "<{}>"),
    "list": (rf"{QUOTED}(?:(?:, |,? and |,? or ){QUOTED})*", Texts, '"<{}>", ...'),
    "text": (SUBJECT, Text, "<{}>"),
    "rest": (r".+", str, "<{}>"),
}


class Sentence(StepParser):
    """A step's wording, with what `crewspec steps` and `crewspec lint` need to know about it."""

    types = TYPES

    def __init__(
        self,
        pattern: str,
        kind: Kind,
        example: str = "",
        doc: DocKind | None = None,
        columns: Sequence[str] | None = None,
        choices: Mapping[str, Sequence[str]] | None = None,
        must_succeed: MustSucceed = False,
    ) -> None:
        super().__init__(pattern)
        self.kind, self.doc, self.columns = kind, doc, columns
        self.example = example or (None if re.search(r"[{\[]", pattern) else pattern)
        self.choices, self.must_succeed = choices or {}, must_succeed
        self._converters: dict[str, Callable[[str], Any]] = {}
        self._flags: list[str] = []
        parts = [self._translate(token) for token in TOKEN.finditer(pattern)]
        self._source = "".join(regex for regex, _ in parts)
        self.shown = "".join(shown for _, shown in parts)
        self._clue = _longest_fixed_words(pattern)

    def _translate(self, token: re.Match[str]) -> tuple[str, str]:
        name, spec = token["text"] or token["name"], token["spec"]
        if token["text"]:
            self._converters[name] = unquote
            return f"(?P<{name}>{QUOTED})", f'"<{name}>"'
        if not name:
            return {"[": "(?:", "]": ")?"}.get(token[0], re.escape(token[0])), token[0]
        if token["mark"] == "?":
            self._flags.append(name)
            return f"(?P<{name}>{re.escape(spec)})?", f"[{spec}]"
        if spec in self.types:
            regex, self._converters[name], shown = self.types[spec]
            return f"(?P<{name}>{regex})", shown.format(name)
        return f"(?P<{name}>{'|'.join(map(re.escape, spec.split('|')))})", f"({spec})"

    @cached_property
    def _regex(self) -> re.Pattern[str]:
        return re.compile(self._source)

    def is_matching(self, name: str) -> bool:
        # The clue spares most patterns from ever being compiled.
        return self._clue in name and self._regex.fullmatch(name) is not None

    def parse_arguments(self, name: str) -> dict[str, Any] | None:
        match = self._regex.fullmatch(name)
        if match is None:
            return None
        arguments = {
            key: None if text is None else self._converters.get(key, str)(text)
            for key, text in match.groupdict().items()
        }
        return arguments | {flag: match[flag] is not None for flag in self._flags}
