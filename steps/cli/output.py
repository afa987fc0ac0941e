"""Exit codes and output"""

from .. import then
from . import World


@then("it succeeds")
def succeeds(world: World) -> None:
    world.commands.last.succeeded()


@then("it fails[ with exit code {code:d}]", example="it fails with exit code 2")
def fails(world: World, code: int | None) -> None:
    seen = world.output.exit_code
    world.expect.now(
        "the command to fail" if code is None else f"exit code {code}",
        str(world.commands.last),
        seen not in (0, None) if code is None else seen == code,
    )


@then(
    "the {errors?error }output mentions {some?one of }{phrases:list}",
    example='the output mentions "dirty" and "notes.md"',
)
def mentions(world: World, errors: bool, some: bool, phrases: list[str]) -> None:
    """As whole words, in any letter case. The error output is stderr alone."""
    phrases = [world.expand(phrase) for phrase in phrases]

    def missing(text: str) -> list[str]:
        return [phrase for phrase in phrases if not world.output.mentions(text, phrase)]

    def holds(text: str) -> bool:
        return len(missing(text)) < len(phrases) if some else not missing(text)

    if world.output.exit_code is None:
        world.expect.eventually(f"mention of {phrases}", lambda: world.output.text(errors), holds)
    text = world.output.text(errors)
    wanted = "mention of one of" if some else "mention of"
    world.expect.now(f"{wanted} {missing(text)}", text, holds(text))


@then(
    "the output does not mention {phrases:list}",
    example='the output does not mention "Traceback"',
)
def does_not_mention(world: World, phrases: list[str]) -> None:
    text = world.output.text()
    found = [phrase for phrase in phrases if world.output.mentions(text, world.expand(phrase))]
    world.expect.now(f"no mention of {found}", text, not found)


@then(
    "{which:a|no} line of the output mentions {phrases:list}",
    example='a line of the output mentions "fixture" and "read-only"',
)
def line_mentions(world: World, which: str, phrases: list[str]) -> None:
    """All of them, on the same line."""
    text = world.output.text()
    found = any(
        all(world.output.mentions(line, world.expand(phrase)) for phrase in phrases)
        for line in text.splitlines()
    )
    world.expect.now(f"{which} line that mentions all of {phrases}", text, found == (which == "a"))


@then("the JSON output includes:", doc="yaml", example="the JSON output includes:\nversion: 1")
def json_includes(world: World, docstring: str) -> None:
    world.expect.includes("the JSON output", world.output.json, world.yaml(docstring), wait=False)


@then(
    "the output mentions, in this order, {phrases:list}",
    example='the output mentions, in this order, "dead" and "running"',
)
def in_order(world: World, phrases: list[str]) -> None:
    text = world.output.text()
    rest = " ".join(text.split())
    for phrase in map(world.expand, phrases):
        _, found, rest = rest.partition(phrase)
        world.expect.now(f"{phrase!r}, in its place among {phrases}", text, found)


@then(
    "the output fits {columns:d} columns[ and {lines:d} lines]",
    example="the output fits 80 columns and 40 lines",
)
def fits(world: World, columns: int, lines: int | None) -> None:
    shown = world.output.text().splitlines()
    wide = [line for line in shown if world.output.width(line) > columns]
    world.expect.now(f"some output, no wider than {columns}", wide, shown and not wide)
    if lines:
        world.expect.now(f"at most {lines} lines", "\n".join(shown), len(shown) <= lines)


@then("the output is {look:coloured|plain text}", example="the output is plain text")
def colour(world: World, look: str) -> None:
    """Plain text has no control character but line breaks; coloured text has colours besides."""
    world.expect.now(look, repr(world.commands.last.output), world.output.look() == look)


@then(
    "{count:d} of the last {total:d} commands succeeded",
    example="1 of the last 3 commands succeeded",
)
def successes(world: World, count: int, total: int) -> None:
    last = world.commands.history[-total:]
    succeeded = sum(result.exit_code == 0 for result in last)
    world.expect.now(f"{count} to succeed", "\n".join(map(str, last)), succeeded == count)
