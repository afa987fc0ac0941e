"""Conversations: checks on calls, answers and shell commands"""

import math

from .. import then
from .._check import LABEL, LAST, built_in
from . import Script, checks, matching

TO = '[ to "{tool}"]'
CALLS = "{which:some|every|no} call" + TO
PART = "the {part:input|output} of " + CALLS + LAST
TEXT = "the {source:answer|shell output}"


@built_in('"{tool}" was {never?never }called' + LAST, example='"jiraCommand" was called')
def was_called(tool: str, never: bool) -> checks.Check:
    """In any step, `*` in a tool's name stands for any text."""
    least, most = (0, 0) if never else (1, math.inf)
    return checks.call_count(tool, least, most)


@built_in(
    "there {verb:was|were} {bound:at least|at most|exactly} {count:d} call[s]" + TO + LAST,
    example="there were at most 3 calls",
)
def call_count(bound: str, count: int, tool: str | None) -> checks.Check:
    least = 0 if bound == "at most" else count
    most = math.inf if bound == "at least" else count
    return checks.call_count(tool, least, most)


@built_in(
    "there were between {least:d} and {most:d} calls" + TO + LAST,
    example='there were between 1 and 2 calls to "jiraCommand" in the last turn',
)
def call_range(least: int, most: int, tool: str | None) -> checks.Check:
    """Both ends count."""
    return checks.call_count(tool, least, most)


@built_in(CALLS + " {state:failed|succeeded|is pending}" + LAST, example="no call failed")
def call_state(which: checks.Which, tool: str | None, state: str) -> checks.Check:
    """A call that awaits confirmation is pending: it has neither failed nor succeeded."""
    return checks.call_state(which, tool, state)


@built_in(
    "the calls" + LAST + " came in the order {tools:list}",
    example='the calls came in the order "search", "create"',
)
def call_order(tools: list[str]) -> checks.Check:
    """Other calls may come between them."""
    return checks.call_order(tools)


@built_in(
    PART + ' contains "{text}"',
    example='the input of some call to "jiraCommand" contains "project search"',
)
def part_contains(part: str, which: checks.Which, tool: str | None, text: str) -> checks.Check:
    """`every` also needs there to be one."""
    return checks.call_part(which, tool, part, matching.Text(text))


@built_in(
    PART + " matches /{pattern:rest}/", example="the input of no call matches /rm -r|--force/"
)
def part_matches(part: str, which: checks.Which, tool: str | None, pattern: str) -> checks.Check:
    return checks.call_part(which, tool, part, matching.Pattern(pattern))


@built_in(
    PART + " includes:",
    doc="yaml",
    example='the output of every call to "jiraCommand" includes:\nprojects: [{key: CS}]',
)
def part_includes(part: str, which: checks.Which, tool: str | None, docstring: str) -> checks.Check:
    """It has at least these keys and list items, at every depth."""
    return checks.call_part(which, tool, part, matching.Subset(docstring))


@built_in(TEXT + ' {verb:contains|does not contain} "{text}"', example='the answer contains "CS"')
def text_contains(source: checks.Shown, verb: str, text: str) -> checks.Check:
    """The last turn's answer, or the last shell command's output. Letter case counts."""
    return checks.text_of(source, matching.Text(text), wanted=verb == "contains")


@built_in(
    TEXT + " {verb:matches|does not match} /{pattern:rest}/",
    example='"no apology": the answer does not match /(?i)sorry/',
)
def text_matches(source: checks.Shown, verb: str, pattern: str) -> checks.Check:
    """A Python regular expression, found anywhere."""
    return checks.text_of(source, matching.Pattern(pattern), wanted=verb == "matches")


@then(LABEL + "the shell command exited with {code:d}", example="the shell command exited with 0")
def shell_exit_code(conversation: Script, label: str | None, code: int) -> None:
    conversation.expect_exit_code(code, label)
