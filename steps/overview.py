"""Status reports and notifications"""

from __future__ import annotations

import json
import re
import unicodedata
from typing import TYPE_CHECKING

import pytest

from . import given, then, when

if TYPE_CHECKING:
    from harness.world import World


@when("I ask for the status on a terminal", example="I ask for the status on a terminal")
def status_on_terminal(world: World) -> None:
    world.crew.on_terminal(world.operations.status()).wait().succeeded()


@then("the status comes to mention {phrases:list}", example='the status comes to mention "quiet"')
def status_eventually(world: World, phrases: list[str]) -> None:
    """Asks again and again, for what takes time to show."""
    world.expect.eventually(
        f"a status that mentions {phrases}",
        lambda: world.crew.run(world.operations.status()).output,
        lambda seen: all(world.output.mentions(seen, phrase) for phrase in phrases),
    )


@pytest.fixture
def noted_files() -> dict[str, int]:
    return {}


def _versions(world: World) -> dict[str, int]:
    files = (*world.places.state.rglob("*"), *world.places.base.rglob("*"))
    ours = (file for file in files if file.is_file() and "source-scratch" not in file.parts)
    return {str(file): file.stat().st_mtime_ns for file in ours}


@given("I note crew's files", example="I note crew's files")
def note_files(world: World, noted_files: dict[str, int]) -> None:
    """Its state, the clones and the workspaces, but not what a source keeps for itself."""
    noted_files.update(_versions(world))


@then("crew's files are as I noted them", example="crew's files are as I noted them")
def files_unchanged(world: World, noted_files: dict[str, int]) -> None:
    """None was written, added or removed."""
    world.expect.now("an earlier step that noted some files", "none", noted_files)
    changed = {path for path, _ in _versions(world).items() ^ noted_files.items()}
    world.absent("no file changed", sorted(changed))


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
    def width(line: str) -> int:
        return sum(2 if unicodedata.east_asian_width(c) in "WF" else 1 for c in line)

    shown = world.output.text().splitlines()
    wide = [line for line in shown if width(line) > columns]
    world.expect.now(f"some output, no wider than {columns}", wide, shown and not wide)
    world.expect.now(
        f"at most {lines} lines", "\n".join(shown), len(shown) <= (lines or len(shown))
    )


@then("the output is {look:coloured|plain text}", example="the output is plain text")
def colour(world: World, look: str) -> None:
    """Plain text has no control character but line breaks; coloured text has colours besides."""
    raw = world.crew.last.output
    uncoloured = re.sub(r"\x1b\[[0-9;]*m", "", raw)
    inert = raw and not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", uncoloured)
    world.expect.now(look, repr(raw), inert and (raw != uncoloured) == (look == "coloured"))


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
        return [json.loads(line) for line in text.split("\n")[:-1]]

    world.expect.includes(f"the lines of {file}", lines, world.yaml(docstring))
