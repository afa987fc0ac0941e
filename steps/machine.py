"""Files and the machine"""

from __future__ import annotations

import shutil
from typing import TYPE_CHECKING

from . import given, then, when

if TYPE_CHECKING:
    from harness.world import World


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
    world.expect.now(f"{target} to be there to delete", "nothing", target.exists())
    if target.is_dir() and not target.is_symlink():
        shutil.rmtree(target)
    else:
        target.unlink()


@given('I am in the folder "{path}"', example='I am in the folder "${BASE}"')
def change_folder(world: World, path: str) -> None:
    """Later commands run there. At first they run in the home folder."""
    world.cwd = world.path(path)
    world.cwd.mkdir(parents=True, exist_ok=True)


@given('the variable "{name}" is "{value}"', example='the variable "NO_COLOR" is "1"')
@given('the variable "{name}" is unset', example='the variable "GROUNDCREW_SANDBOX" is unset')
def set_variable(world: World, name: str, value: str | None = None) -> None:
    if value is None:
        world.env.pop(name, None)
    else:
        world.env[name] = world.expand(value)


@given(
    'a program "{name}" that runs "{command}"',
    example='a program "tmux" that runs "echo out of order >&2; exit 1"',
)
def program(world: World, name: str, command: str) -> None:
    """A shell script, first on the PATH as `${ROOT}/bin/<name>`. Observers use the real one."""
    world.install(name, f"#!/bin/sh\n{world.expand(command)}\n")


@when(
    'the shell runs "{command}"[ in "{path}"]',
    example='the shell runs "git worktree prune" in "${BASE}/alpha"',
)
def shell(world: World, command: str, path: str | None) -> None:
    """For what a person would do by hand. It has to succeed."""
    world.run("sh", "-c", world.expand(command), cwd=world.path(path or "."))


@then('"{path}" exists', example='"${WORKSPACE:TASK-1}/alpha/notes.md" exists')
def exists(world: World, path: str) -> None:
    target = world.path(path)
    world.expect.eventually(f"{target} to exist", target.exists)


@then('"{path}" does not exist', example='"~/escaped.txt" does not exist')
def does_not_exist(world: World, path: str) -> None:
    target = world.path(path)
    world.absent(f"no {target}", target.exists() and "it exists")


@then(
    'the file "{path}" {verb:contains|does not contain} "{text}"',
    example='the file "~/notes.md" contains "hello"',
)
def file_contains(world: World, path: str, verb: str, text: str) -> None:
    """Exactly that text, somewhere in a file that exists."""
    file, text = world.path(path), world.expand(text)
    world.expect.eventually(
        f"a file {file} that {verb} {text!r}",
        lambda: file.read_bytes().decode(errors="replace") if file.is_file() else None,
        lambda seen: seen is not None and (text in seen) == (verb == "contains"),
    )
