"""Checking a text

Each of these works on any text that `_subjects.py` can name.
"""

from .. import Text, Texts, then
from . import World, data, doc_string_text, matchers


@then('{text:text} is {negated?not }"{whole}"', example='the output is "2 a.txt"')
def is_quoted(world: World, text: Text, negated: bool, whole: str) -> None:
    """All of it, but for a last line break. `[..]` stands for any part of a line. A `<text>` is
    `the output`, `the standard output`, `the error output` (each perhaps `of "<process>"`),
    `the file "<path>"` or `the screen`."""
    if negated:
        text.of(world).differs_from(whole)
    else:
        world.expectations.in_step(text.of(world), whole)


@then("{text:text} is:", doc="exact", example="the output is:\nCopying [..] files\n...\nDone")
def is_lines(world: World, text: Text, docstring: str) -> None:
    """A line of `...` stands for any number of lines."""
    world.expectations.in_step(text.of(world), doc_string_text(docstring))


@then(
    '{text:text} matches the golden file "{golden}"',
    example='the output matches the golden file "golden/help.txt"',
)
def is_golden(world: World, text: Text, golden: str) -> None:
    """As `is`, with the text in a file that is seen from the feature. `--update` writes it."""
    world.expectations.in_golden_file(text.of(world), golden)


@then("{text:text} is {negated?not }empty", example="the error output is empty")
def is_empty(world: World, text: Text, negated: bool) -> None:
    subject = text.of(world)
    (subject.differs_from if negated else subject.equals)("")


@then(
    "{text:text} {verb:contains|does not contain} {parts:list}",
    example='the file "notes.md" contains "hello"',
)
def contains(world: World, text: Text, verb: str, parts: Texts) -> None:
    """Exactly those characters, anywhere. Of parts that are joined by "or", one is enough."""
    if verb != "contains":
        text.of(world).lacks(matchers.CONTAINS_ANY, parts)
    elif _one_is_enough(world, parts):
        text.of(world).has(matchers.CONTAINS_ANY, parts)
    else:
        text.of(world).has(matchers.CONTAINS_ALL, parts)


@then(
    "{text:text} {verb:contains|does not contain}:",
    doc="exact",
    example="the output contains:\nOptions:\n  --help",
)
def contains_lines(world: World, text: Text, verb: str, docstring: str) -> None:
    subject = text.of(world)
    (subject.has if verb == "contains" else subject.lacks)(matchers.CONTAINS_ALL, [docstring])


@then(
    '{text:text} {verb:matches|does not match} "{regex}"',
    example=r'the output matches "^took \d+ ms$"',
)
def matches(world: World, text: Text, verb: str, regex: str) -> None:
    """A regular expression of Python's, anywhere. `^` and `$` are the ends of a line."""
    subject = text.of(world)
    (subject.has if verb == "matches" else subject.lacks)(matchers.MATCHES, [regex])


@then(
    "{text:text} as {language:JSON|YAML} {verb:is|includes}:",
    doc="data",
    example='the output as JSON includes:\n{name: demo, id: "[..]"}',
)
def has_data(world: World, text: Text, language: str, verb: str, docstring: str) -> None:
    """By value, written as YAML or JSON. With `includes`, a mapping may have more keys."""
    wanted = data.written(world.expand(docstring))
    data.compare(text.of(world), language, wanted, exactly=verb == "is")


@then("{text:text} has {count:d} line[s]", example='the file "list.txt" has 3 lines')
def has_lines(world: World, text: Text, count: int) -> None:
    subject = text.of(world)
    subject.check(
        lambda seen: f"{count} line(s) in {subject}, not {matchers.count_lines(seen)}",
        lambda seen: matchers.count_lines(seen) == count,
    )


@then(
    "{text:text} mentions[{how: one of|, in this order,}] {phrases:list}",
    example='the output mentions "dirty" and "notes.md"',
)
def mentions(world: World, text: Text, how: str | None, phrases: Texts) -> None:
    """As whole words, in any letter case. In the output, all of stdout comes before stderr."""
    subject = text.of(world)
    if how == ", in this order,":
        subject.has(matchers.MENTIONS_IN_ORDER, phrases)
    elif how or _one_is_enough(world, phrases):
        subject.has(matchers.MENTIONS_ANY, phrases)
    else:
        subject.has(matchers.MENTIONS_ALL, phrases)


@then(
    "{text:text} does not mention {phrases:list}",
    example='the output does not mention "Traceback"',
)
def does_not_mention(world: World, text: Text, phrases: list[str]) -> None:
    text.of(world).lacks(matchers.MENTIONS_ANY, phrases)


@then(
    "{which:a|no} line of {text:text} mentions {phrases:list}",
    example='a line of the output mentions "fixture" and "read-only"',
)
def line_mentions(world: World, which: str, text: Text, phrases: Texts) -> None:
    """All of them, on the same line. Phrases that are joined by "or" count one by one."""
    subject = text.of(world)
    if which == "a":
        is_any = _one_is_enough(world, phrases)
        subject.has(matchers.MENTIONS_ANY if is_any else matchers.MENTIONS_ON_ONE_LINE, phrases)
    elif phrases.are_alternatives:
        subject.lacks(matchers.MENTIONS_ANY, phrases)
    else:
        subject.lacks(matchers.MENTIONS_ON_ONE_LINE, phrases)


def _one_is_enough(world: World, parts: Texts) -> bool:
    world.expect.now('parts joined by "and" or by "or", not both', parts, not parts.are_mixed)
    return parts.are_alternatives
