"""Exit codes and output"""

from __future__ import annotations

from typing import TYPE_CHECKING

from . import then

if TYPE_CHECKING:
    from harness.world import World


@then("it succeeds", example="it succeeds")
def succeeds(world: World) -> None:
    world.crew.last.succeeded()


@then("it fails[ with exit code {code:d}]", example="it fails with exit code 2")
def fails(world: World, code: int | None) -> None:
    seen = world.output.exit_code
    world.expect.now(
        "the command to fail" if code is None else f"exit code {code}",
        str(world.crew.last),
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
        return len(missing(text)) < (len(phrases) if some else 1)

    if world.output.exit_code is None:
        world.expect.eventually(f"mention of {phrases}", lambda: world.output.text(errors), holds)
    text = world.output.text(errors)
    world.expect.now(f"mention of {'one of ' * some}{missing(text)}", text, holds(text))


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
