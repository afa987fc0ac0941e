"""Conversations: checks on calls, answers and shell commands"""

import math

from .. import then
from .._check import LABEL, LAST
from . import Matcher, Script, Which

TO = '[ to "{tool}"]'
CALLS = "{which:some|every|no} call" + TO
PART = LABEL + "the {part:input|output} of " + CALLS + LAST
TEXT = LABEL + "the {source:answer|shell output}"


@then(LABEL + '"{tool}" was {never?never }called' + LAST, example='"jiraCommand" was called')
def was_called(
    conversation: Script, label: str | None, tool: str, never: bool, last_turn: bool
) -> None:
    """In any step, `*` in a tool's name stands for any text."""
    least, most = (0, 0) if never else (1, math.inf)
    conversation.expect(conversation.checks.call_count(tool, least, most), label, last_turn)


@then(
    LABEL + "there {verb:was|were} {bound:at least|at most|exactly} {count:d} call[s]" + TO + LAST,
    example="there were at most 3 calls",
)
def call_count(
    conversation: Script,
    label: str | None,
    bound: str,
    count: int,
    tool: str | None,
    last_turn: bool,
) -> None:
    least = 0 if bound == "at most" else count
    most = math.inf if bound == "at least" else count
    conversation.expect(conversation.checks.call_count(tool, least, most), label, last_turn)


@then(
    LABEL + "there were between {least:d} and {most:d} calls" + TO + LAST,
    example='there were between 1 and 2 calls to "jiraCommand" in the last turn',
)
def call_range(
    conversation: Script,
    label: str | None,
    least: int,
    most: int,
    tool: str | None,
    last_turn: bool,
) -> None:
    """Both ends count."""
    conversation.expect(conversation.checks.call_count(tool, least, most), label, last_turn)


@then(LABEL + CALLS + " {state:failed|succeeded|is pending}" + LAST, example="no call failed")
def call_state(
    conversation: Script,
    label: str | None,
    which: Which,
    tool: str | None,
    last_turn: bool,
    state: str,
) -> None:
    """A call that awaits confirmation is pending: it has neither failed nor succeeded."""
    conversation.expect(conversation.checks.call_state(which, tool, state), label, last_turn)


@then(
    LABEL + "the calls" + LAST + " came in the order {tools:list}",
    example='the calls came in the order "search", "create"',
)
def call_order(conversation: Script, label: str | None, last_turn: bool, tools: list[str]) -> None:
    """Other calls may come between them."""
    conversation.expect(conversation.checks.call_order(tools), label, last_turn)


@then(
    PART + ' contains "{text}"',
    example='the input of some call to "jiraCommand" contains "project search"',
)
def part_contains(
    conversation: Script,
    label: str | None,
    part: str,
    which: Which,
    tool: str | None,
    last_turn: bool,
    text: str,
) -> None:
    """`every` also needs there to be one."""
    matcher = conversation.matching.Text(text)
    conversation.expect(conversation.checks.call_part(which, tool, part, matcher), label, last_turn)


@then(PART + " matches /{pattern:rest}/", example="the input of no call matches /rm -r|--force/")
def part_matches(
    conversation: Script,
    label: str | None,
    part: str,
    which: Which,
    tool: str | None,
    last_turn: bool,
    pattern: str,
) -> None:
    matcher = conversation.matching.Pattern(pattern)
    conversation.expect(conversation.checks.call_part(which, tool, part, matcher), label, last_turn)


@then(
    PART + " includes:",
    doc="yaml",
    example='the output of every call to "jiraCommand" includes:\nprojects: [{key: CS}]',
)
def part_includes(
    conversation: Script,
    label: str | None,
    part: str,
    which: Which,
    tool: str | None,
    last_turn: bool,
    docstring: str,
) -> None:
    """It has at least these keys and list items, at every depth."""
    matcher = conversation.matching.Subset(docstring)
    conversation.expect(conversation.checks.call_part(which, tool, part, matcher), label, last_turn)


@then(TEXT + ' {verb:contains|does not contain} "{text}"', example='the answer contains "CS"')
def text_contains(
    conversation: Script, label: str | None, source: str, verb: str, text: str
) -> None:
    """The last turn's answer, or the last shell command's output. Letter case counts."""
    _expect_text(conversation, label, source, verb, conversation.matching.Text(text))


@then(
    TEXT + " {verb:matches|does not match} /{pattern:rest}/",
    example='"no apology": the answer does not match /(?i)sorry/',
)
def text_matches(
    conversation: Script, label: str | None, source: str, verb: str, pattern: str
) -> None:
    """A Python regular expression, found anywhere."""
    _expect_text(conversation, label, source, verb, conversation.matching.Pattern(pattern))


@then(LABEL + "the shell command exited with {code:d}", example="the shell command exited with 0")
def shell_exit_code(conversation: Script, label: str | None, code: int) -> None:
    conversation.expect_exit_code(code, label)


def _expect_text(
    conversation: Script, label: str | None, source: str, verb: str, matcher: Matcher
) -> None:
    check = conversation.checks.text_of(
        "turns" if source == "answer" else "command", matcher, wanted=" not " not in verb
    )
    conversation.expect(check, label)
