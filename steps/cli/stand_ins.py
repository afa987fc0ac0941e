"""Fake programs"""

import shlex

from .. import given, then
from . import World


@given(
    'a program "{name}"[ that runs "{command}"]',
    example='a program "curl" that runs "echo no network >&2; exit 6"',
)
def program(world: World, name: str, command: str | None) -> None:
    """A shell script, first on the PATH as `${ROOT}/bin/<name>`, which records its calls."""
    world.stand_ins.add(name, command or "")


@given(
    'a program "{name}" that runs:',
    doc="text",
    example='a program "editor" that runs:\necho edited > "$1"',
)
def program_with_lines(world: World, name: str, docstring: str) -> None:
    """A `#!` line names an interpreter other than sh."""
    world.stand_ins.add(name, docstring)


@then(
    'the program "{name}" was {negated?not }called[ {count:d} time[s]][ with "{arguments}"]',
    example='the program "curl" was called 1 time with "--retry 3"',
)
def was_called(
    world: World, name: str, negated: bool, count: int | None, arguments: str | None
) -> None:
    """A call counts if it has those arguments side by side, among any others. To check all of
    them, or the order of the calls, there is the text `the log of the program "<name>"`."""
    line = world.lines.filled(arguments or "")
    wanted = shlex.split(line)

    def has_them(call: list[str]) -> bool:
        return any(call[at : at + len(wanted)] == wanted for at in range(len(call) + 1))

    def holds(log: str) -> bool:
        found = sum(map(has_them, world.stand_ins.calls(name)))
        return (found > 0 if count is None else found == count) != negated

    times = "" if count is None else f" {count} time(s)"
    claim = (
        f"{name} {'not ' if negated else ''}to be called{times}{f' with {line}' if line else ''}"
    )
    if is_absence := negated or count == 0:
        world.require_a_run(f"no call of {name}")
        world.refuse_unknown_names(line)
    world.stand_ins.log(name).check(claim, holds, wait=not is_absence)
