"""aruba: output and exit status."""

import time
from collections.abc import Iterator

from . import Aruba, Claim, Mismatch, Process, then

CHANNEL = "[the ]{channel:output|stdout|stderr}"
SHOULD = "should {negated?not }"
CONTAIN = f"{CHANNEL}[ from {{command:string}}] {SHOULD}contain{{exactly? exactly}}"
ENDING = f"it {SHOULD}{{ending:pass|fail}}"


def _printed(aruba: Aruba, command: Process, channel: str = "output") -> str:
    """A claim tidies it again, as in aruba, so one command's text loses two line ends."""
    aruba.commands.stop(command)
    return aruba.tidy(command.text(channel))


def _of_each(aruba: Aruba, channel: str = "output") -> Iterator[str]:
    return (_printed(aruba, command, channel) for command in aruba.commands.all)


@then(CONTAIN + " {text:string}", example='the output should contain "hello"')
def contains(
    aruba: Aruba, channel: str, command: str | None, negated: bool, exactly: bool, text: str
) -> None:
    """Without `from`, it is that of every command so far: all their stdout, then their stderr."""
    claim = Claim.contains(text, aruba.tidy, exactly=exactly)
    if command is None:
        claim.check(f"the {channel}", [aruba.commands.text(channel)], negated=negated)
    else:
        printed = _printed(aruba, aruba.commands.named(command), channel)
        claim.check(f"the {channel} of `{command}`", [printed], negated=negated)


@then(CONTAIN + ":", example='the stderr from "ls x" should contain:\nNo such file', doc="text")
def contains_lines(
    aruba: Aruba, channel: str, command: str | None, negated: bool, exactly: bool, docstring: str
) -> None:
    contains(aruba, channel, command, negated, exactly, docstring)


@then(f"the output {SHOULD}match {{pattern:regexp}}", example="the output should match /^v\\d+/")
def matches(aruba: Aruba, negated: bool, pattern: str) -> None:
    """Each command's output is tried by itself. The pattern is written `/.../` or `%r<...>`."""
    claim = Claim.matches(pattern, aruba.tidy)
    claim.check("the output of a command", _of_each(aruba), negated=negated)


@then(f"the output {SHOULD}match:", example="the output should match:\n^v\\d+", doc="text")
def matches_lines(aruba: Aruba, negated: bool, docstring: str) -> None:
    matches(aruba, negated, docstring)


@then(CHANNEL + " should not contain anything", example="the stderr should not contain anything")
def is_empty(aruba: Aruba, channel: str) -> None:
    """One command that printed nothing there is enough."""
    claim = Claim.contains("", str, exactly=True)
    claim.check(f"the {channel} of a command", _of_each(aruba, channel), negated=False)


@then(
    f"{CHANNEL} {SHOULD}contain all of these lines:",
    example="the output should contain all of these lines:\n| one |\n| two |",
)
def contains_each(aruba: Aruba, negated: bool, datatable: list[list[str]]) -> None:
    """It looks at both stdout and stderr, whichever is named."""
    for cell in (cell for row in datatable for cell in row):
        claim = Claim.contains(cell, aruba.tidy)
        claim.check("the output of a command", _of_each(aruba), negated=negated)


@then("the output should be {size:d} bytes long", example="the output should be 6 bytes long")
def has_size(aruba: Aruba, size: int) -> None:
    """It counts the characters that the latest command has printed."""
    command = aruba.commands.last_started
    if not command.stopped:
        time.sleep(2 * aruba.options.io_wait_timeout)  # once for each stream
    printed = command.text("output")
    if len(printed) != size:
        raise Mismatch(f"{size} characters of output", f"{len(printed)}: {printed!r}")


@then(f"the exit status {SHOULD}be {{status:digits}}", example="the exit status should be 0")
def exit_status(aruba: Aruba, negated: bool, status: int) -> None:
    """Of the command that was stopped last. One that a signal ended has that signal's number."""
    command = aruba.commands.last_stopped()
    if (command.exit_status == status) == negated:
        raise Mismatch(f"an exit status {'other than' if negated else 'of'} {status}", str(command))


def _ended(aruba: Aruba, ending: str, negated: bool, claim: Claim) -> None:
    aruba.commands.stop(aruba.commands.last_started)
    exit_status(aruba, negated=ending == "fail", status=0)
    claim.check("its output", [_printed(aruba, aruba.commands.last_stopped())], negated=negated)


@then(ENDING + " with {text:any}", example='it should fail with "No such file"')
def ends_with(aruba: Aruba, negated: bool, ending: str, text: str) -> None:
    """`not` denies only the text: `it should not pass with` still has to pass."""
    _ended(aruba, ending, negated, Claim.contains(text, aruba.tidy))


@then(ENDING + " with{exactly? exactly}:", example="it should pass with:\nhello", doc="text")
def ends_with_lines(
    aruba: Aruba, negated: bool, ending: str, exactly: bool, docstring: str
) -> None:
    _ended(aruba, ending, negated, Claim.contains(docstring, aruba.tidy, exactly=exactly))


@then(
    ENDING + " {how:with regexp|with regex|matching}:",
    example="it should pass matching:\n^v\\d+",
    doc="text",
)
def ends_matching(aruba: Aruba, negated: bool, ending: str, docstring: str) -> None:
    _ended(aruba, ending, negated, Claim.matches(docstring, aruba.tidy))
