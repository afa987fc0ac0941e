"""Exit codes and output"""

from .. import then
from . import World

# How a shell exits when a program cannot be started, and when there is none.
NOT_EXECUTABLE, NOT_FOUND = 126, 127


@then("it succeeds")
def succeeds(world: World) -> None:
    world.output.ended().succeeded()


@then("it fails[ with exit code {code:d}]", example="it fails with exit code 2")
def fails(world: World, code: int | None) -> None:
    """Without a code, any but those by which a shell says that it could not start the program."""
    result = world.output.ended()
    never_ran = (NOT_EXECUTABLE, NOT_FOUND) if result.line else (NOT_FOUND,)
    as_wanted = result.exit_code not in never_ran if code is None else result.exit_code == code
    world.expect.now(
        "the command to run and fail" if code is None else f"a failure with exit code {code}",
        str(result),
        result.exit_code != 0 and as_wanted,
    )


@then("the output is {look:coloured|plain text}", example="the output is plain text")
def colour(world: World, look: str) -> None:
    """Plain text has no control character but line breaks; coloured text has colours besides."""
    world.expect.now(look, repr(world.commands.last.output), world.output.look() == look)
