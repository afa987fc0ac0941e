"""Files"""

import codecs
import json
import os
import shutil

from .. import given, then, when
from . import World


def _write(world: World, path: str, text: str) -> None:
    file = world.path(path)
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(world.expand(text).encode())


@given('a file "{path}" with "{text}"', example='a file "~/notes.md" with "hello"')
def file_with_text(world: World, path: str, text: str) -> None:
    _write(world, path, text)


@given('a file "{path}" with:', doc="text", example='a file "~/todo.txt" with:\nBuy milk')
def file_with_lines(world: World, path: str, docstring: str) -> None:
    _write(world, path, docstring + "\n")


@when('"{path}" is deleted', example='"${WORKSPACE:TASK-1}" is deleted')
def delete(world: World, path: str) -> None:
    target = world.path(path)
    world.expect.now(f"{target} to be there to delete", None, os.path.lexists(target))
    if target.is_dir() and not target.is_symlink():
        shutil.rmtree(target)
    else:
        target.unlink()


@then('"{path}" exists', example='"${WORKSPACE:TASK-1}/alpha/notes.md" exists')
def exists(world: World, path: str) -> None:
    target = world.path(path)
    world.expect.eventually(f"{target} to exist", target.exists)


@then('"{path}" does not exist', example='"~/escaped.txt" does not exist')
def does_not_exist(world: World, path: str) -> None:
    """Not even as a link that leads nowhere."""
    target = world.path(path)
    world.absent(f"no {target}", "it exists" if os.path.lexists(target) else None)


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
