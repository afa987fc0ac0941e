"""Which steps to offer on a line, and what each puts there."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

from gherkin.dialect import Dialect

from .analysis import Entry

LANGUAGE = re.compile(r"\s*#\s*language\s*:\s*([\w-]+)\s*$")
FENCES = ('"""', "```")
#: In a step's wording: an optional part with none inside it, or a choice.
INNERMOST = re.compile(r"\[(?P<optional>[^][]*)\]|\((?P<choices>[^()|]*(\|[^()|]*)+)\)")
PARAMETER = re.compile(r"<(\w+)>")
#: A step with more ways to say it than this is offered only in the shortest of them.
MOST_PHRASINGS = 48


class Opening(NamedTuple):
    """A step that is being typed."""

    #: The column after its keyword.
    column: int
    #: Given, When or Then, which an `And` takes from above; empty if nothing says.
    kind: str


def opening_at(lines: Sequence[str], number: int) -> Opening | None:
    """The file may not be Gherkin just now, so this goes by its lines alone."""
    keywords, fence, kind = _keywords(lines), "", ""
    for at, line in enumerate(lines[: number + 1]):
        text = line.lstrip()
        if fence:
            fence = "" if text.startswith(fence) else fence
        elif text.startswith(FENCES):
            fence = text[:3]
        elif keyword := max(filter(text.startswith, keywords), key=len, default=""):
            kind = keywords[keyword] or kind
            if at == number:
                return Opening(len(line) - len(text) + len(keyword), kind)
    return None


def _keywords(lines: Sequence[str]) -> dict[str, str]:
    named = next((found[1] for line in lines if (found := LANGUAGE.match(line))), "en")
    dialect = Dialect.for_name(named) or Dialect.for_name("en")
    assert dialect
    return {
        **dict.fromkeys(dialect.given_keywords, "Given"),
        **dict.fromkeys(dialect.when_keywords, "When"),
        **dict.fromkeys(dialect.then_keywords, "Then"),
        **dict.fromkeys([*dialect.and_keywords, *dialect.but_keywords], ""),  # `*` is among them
    }


def phrasings(wording: str) -> list[str]:
    """`it [really ](ends|fails)` is offered in its four forms, so that typing narrows them down."""
    forms = dict.fromkeys(_spelt_out(wording.replace('>", ...', '>"')))
    return sorted(forms, key=len)[:MOST_PHRASINGS]


def _spelt_out(wording: str) -> Iterator[str]:
    if not (part := INNERMOST.search(wording)):
        yield wording
        return
    for words in part["choices"].split("|") if part["choices"] else ["", part["optional"]]:
        yield from _spelt_out(wording[: part.start()] + words + wording[part.end() :])


def snippet(phrasing: str, entry: Entry) -> str:
    """In the protocol's snippet syntax: a stop at each parameter, and in what goes below."""
    stops = count(1)
    lines = [PARAMETER.sub(lambda name: f"${{{next(stops)}:{name[1]}}}", _escaped(phrasing))]
    if entry.takes_doc_string:
        lines += ['\t"""', f"\t${next(stops)}", '\t"""']
    elif entry.columns:
        lines.append(f"\t| {' | '.join(map(_escaped, entry.columns))} |")
        lines.append(f"\t| {' | '.join(f'${next(stops)}' for _ in entry.columns)} |")
    return "\n".join(lines)


def _escaped(text: str) -> str:
    return re.sub(r"[\\$}]", r"\\\g<0>", text)
