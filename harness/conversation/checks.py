"""The built-in checks. Each is made, and its arguments judged, before any agent starts."""

import math
from collections.abc import Callable, Sequence
from fnmatch import fnmatchcase
from typing import Any, Literal, NamedTuple

import pytest

from ..gherkin.spelling import slip_for
from .errors import Mistake
from .matching import Matcher, Pattern
from .seen import Seen
from .turns import Call
from .values import as_text, excerpt, field

Shown = Literal["answer", "shell output"]
Subject = Literal["calls", "task", "world"] | Shown
Which = Literal["some", "every", "no"]
LISTED = 8


class Finding(NamedTuple):
    holds: bool
    found: str


class Check(NamedTuple):
    subject: Subject
    judge: Callable[[Seen], Finding]
    #: Whether it asks a model, whose reason is then what was found.
    by_model: bool = False


class Extraction(NamedTuple):
    """How to find a value to remember: `find` gives it, or None, and where it looked."""

    subject: Subject
    find: Callable[[Seen], tuple[str | None, str]]


def call_count(tool: str | None, least: int = 0, most: float = math.inf) -> Check:
    if min(least, most) < 0:
        raise Mistake("a number of calls cannot be negative")
    if least > most:
        raise Mistake("no number is in this range: put the smaller one first")
    if (least, most) == (0, math.inf):
        raise Mistake("there are always at least 0 calls, so this check could not fail")

    def judge(seen: Seen) -> Finding:
        count = len(_calls_to(seen, tool))
        of_tool = f"{count} to {tool}, of " if tool and seen.calls else ""
        return Finding(least <= count <= most, of_tool + _tools(seen.calls))

    return Check("calls", judge)


def call_order(tools: Sequence[str]) -> Check:
    if len(tools) < 2:
        raise Mistake("an order needs two tools or more")

    def judge(seen: Seen) -> Finding:
        remaining = iter(seen.calls)  # each search goes on from where the last one ended
        holds = all(any(_is_to(call, tool) for call in remaining) for tool in map(seen.fill, tools))
        return Finding(holds, _tools(seen.calls))

    return Check("calls", judge)


def call_part(which: Which, tool: str | None, part: str, matcher: Matcher) -> Check:
    return _quantified(
        which,
        tool,
        lambda call, seen: matcher.matches(getattr(call, part), seen.remembered),
        lambda call: f"{call.tool} with {part} {excerpt(getattr(call, part))}",
    )


def call_state(which: Which, tool: str | None, state: str) -> Check:
    return _quantified(
        which,
        tool,
        lambda call, _: _state(call) == state,
        lambda call: f"{call.tool} {_state(call)}" + ("" if call.ok else f": {_reason(call)}"),
    )


def text_of(subject: Shown, matcher: Matcher, *, wanted: bool) -> Check:
    """The last answer, or the output of the last shell command."""

    def judge(seen: Seen) -> Finding:
        text = _text(seen, subject)
        return Finding(matcher.matches(text, seen.remembered) == wanted, excerpt(text))

    return Check(subject, judge)


def exit_code(expected: int) -> Check:
    def judge(seen: Seen) -> Finding:
        command = seen.commands[-1]
        found = f"exit {command.exit_code}, with output {excerpt(command.output)}"
        return Finding(command.exit_code == expected, found)

    return Check("shell output", judge)


def users_own(function: Callable[..., object], arguments: dict[str, Any]) -> Check:
    """It fails by an `assert`, or by returning False."""

    def judge(seen: Seen) -> Finding:
        filled = _filled(arguments, seen)
        try:
            returned = function(seen, **filled)
        except (AssertionError, pytest.fail.Exception) as failure:
            return Finding(False, str(failure) or "an assertion failed")
        if returned is not None and not isinstance(returned, bool):
            raise Mistake(f"{function.__name__} must assert, or return a bool, not {returned!r}")
        return Finding(returned is not False, "it returned False" if returned is False else "")

    return Check("answer", judge)


def users_words(
    function: Callable[..., object], arguments: dict[str, Any]
) -> Callable[[Seen], str]:
    """For a turn whose text a function of the author's gives."""

    def words(seen: Seen) -> str:
        returned = function(seen, **_filled(arguments, seen))
        if not isinstance(returned, str) or not returned.strip():
            raise Mistake(f"{function.__name__} must return the text to say, not {returned!r}")
        return returned

    return words


def from_text(subject: Shown, pattern: Pattern | None) -> Extraction:
    def find(seen: Seen) -> tuple[str | None, str]:
        text = _text(seen, subject)
        return pattern.find(text, seen.remembered) if pattern else text.strip(), excerpt(text)

    return Extraction(subject, find)


def from_output(tool: str, where: Pattern | str) -> Extraction:
    """From the latest call to the tool whose output has the pattern, or the field."""

    def find(seen: Seen) -> tuple[str | None, str]:
        calls = _calls_to(seen, tool)
        for call in reversed(calls):
            if isinstance(where, Pattern):
                value = where.find(call.output, seen.remembered)
            else:
                value = field(call.output, where)
            if value is not None:
                return as_text(value), ""
        return None, _listed([excerpt(call.output) for call in calls]) or _tools(seen.calls)

    return Extraction("calls", find)


def _filled(arguments: dict[str, Any], seen: Seen) -> dict[str, Any]:
    return {
        name: seen.fill(value) if isinstance(value, str) else value
        for name, value in arguments.items()
    }


def _quantified(
    which: Which, tool: str | None, test: Callable[[Call, Seen], bool], show: Callable[[Call], str]
) -> Check:
    def judge(seen: Seen) -> Finding:
        calls = _calls_to(seen, tool)
        fitting = [call for call in calls if test(call, seen)]
        others = [call for call in calls if not test(call, seen)]
        holds = {"some": fitting, "every": calls and not others, "no": not fitting}[which]
        telling = (others if which == "every" else fitting) or calls
        return Finding(bool(holds), _listed([show(call) for call in telling]) or _tools(seen.calls))

    return Check("calls", judge)


def _is_to(call: Call, tool: str) -> bool:
    return call.tool == tool or fnmatchcase(call.tool, tool)


def _calls_to(seen: Seen, tool: str | None) -> list[Call]:
    if tool is None:
        return seen.calls
    name = seen.fill(tool)
    calls = [call for call in seen.calls if _is_to(call, name)]
    # A misspelt tool is never called.
    called = [] if calls or set("*?[") & set(name) else [call.tool for call in seen.calls]
    if meant := slip_for(name, called, among_alike=True):
        raise Mistake(
            f'"{meant}" was called, and "{name}" looks like a misspelling of it; '
            f'if it is another tool, write it as "[{name[0]}]{name[1:]}"'
        )
    return calls


def _state(call: Call) -> str:
    if call.pending:
        return "is pending"
    return "succeeded" if call.ok else "failed"


def _reason(call: Call) -> str:
    return "no result" if call.output is None else excerpt(call.output)


def _text(seen: Seen, subject: Shown) -> str:
    return seen.answer if subject == "answer" else seen.commands[-1].output


def _tools(calls: Sequence[Call]) -> str:
    if not calls:
        return "no calls"
    names = _listed([call.tool for call in calls], ", ")
    return f"1 call: {names}" if len(calls) == 1 else f"{len(calls)} calls: {names}"


def _listed(items: Sequence[str], separator: str = "; ") -> str:
    more = [f"and {len(items) - LISTED} more"] if len(items) > LISTED else []
    return separator.join([*items[:LISTED], *more])
