"""The shell, files and output, beyond the cli pack"""

import codecs
import json

from .. import given, then, when
from ..cli import World, data


@when(
    'the shell runs "{command}"[ in "{path}"]',
    example='the shell runs "git init" in "project"',
    must_succeed=True,
)
def shell(world: World, command: str, path: str | None) -> None:
    """As `I run`, but it only sets the scene: a check that something is absent needs more."""
    world.shell(world.lines.filled(command), world.path(path or ".")).succeeded()


@given('a text "{name}" of {size:d} KB', example='a text "long" of 60 KB')
def long_text(world: World, name: str, size: int) -> None:
    """Numbered words on one line, which later steps write as `${<name>}`."""
    world.names[name] = " ".join(f"word{number:05}" for number in range(size * 100))


@given(
    '"{path}" is saved with a byte-order mark and CRLF',
    example='"~/todo.txt" is saved with a byte-order mark and CRLF',
)
def saved_on_windows(world: World, path: str) -> None:
    file = world.path(path)
    file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))


@then(
    'the JSON lines in "{path}" are:',
    doc="yaml",
    example='the JSON lines in "~/heard" are:\n- {event: completed, outcome: delivered}',
)
def json_lines(world: World, path: str, docstring: str) -> None:
    """Line for line; each may have more keys."""
    file = world.path(path)

    def lines() -> list[object]:
        text = file.read_text("utf-8") if file.exists() else ""
        return [_json_or_text(line) for line in text.removesuffix("\n").split("\n") if text]

    wanted = world.yaml(docstring)
    if not wanted:
        world.require_a_run(f"no line in {file}")
    world.expect.includes(f"the lines of {file}", lines, wanted)


def _json_or_text(line: str) -> object:
    """The last line may be half written."""
    try:
        return json.loads(line)
    except ValueError:
        return f"not JSON: {line}"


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


@then(
    "{count:d} of the last {total:d} commands succeeded",
    example="1 of the last 3 commands succeeded",
)
def successes(world: World, count: int, total: int) -> None:
    last = world.expect.eventually(
        f"the last {total} commands to end",
        lambda: world.commands.latest(total),
        lambda seen: all(result.finished for result in seen),
    )
    succeeded = sum(result.exit_code == 0 for result in last)
    world.expect.now(f"{count} to succeed", "\n".join(map(str, last)), succeeded == count)


@then(
    'more lines of the output mention "{phrase}" than last time',
    example='more lines of the output mention "read-only" than last time',
)
def more_lines(world: World, phrase: str) -> None:
    """Last time is the run before this one of the same command line. It is for a word that the
    output may already have, for another reason."""
    runs = [each for each in world.commands.history if each.argv == world.commands.last.argv]
    world.expect.now("the command to have run twice", str(world.commands.last), len(runs) > 1)
    phrase = world.expand(phrase)
    before, now = (world.output.lines_mentioning(run.output, phrase) for run in runs[-2:])
    expected = f"more than {before} lines that mention {phrase!r}"
    world.expect.now(expected, world.output.text(), now > before)


@then(
    "the terminal {verb:shows|stops showing} {phrases:list}",
    example='the terminal shows "Saved" and "notes.md"',
)
def shows(world: World, verb: str, phrases: list[str]) -> None:
    """As `mentions` does. It stops showing only what it showed at an earlier step."""
    if verb == "shows":
        world.terminal.shows(phrases)
    else:
        world.terminal.stops_showing(phrases)


@then("the JSON output includes:", doc="data", example="the JSON output includes:\nversion: 1")
def json_output(world: World, docstring: str) -> None:
    """The same as `the output as JSON includes:`."""
    wanted = data.written(world.expand(docstring))
    data.compare(world.output.subject(), "JSON", wanted, exactly=False)
