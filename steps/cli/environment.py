"""Programs and their environment"""

from .. import given, when
from . import World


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
    must_succeed=True,
)
def shell(world: World, command: str, path: str | None) -> None:
    """For what a person would do by hand. It has to succeed; what it leaves running goes on."""
    world.shell(world.expand(command), world.path(path or ".")).succeeded()


@given('a text "{name}" of {size:d} KB', example='a text "long" of 60 KB')
def long_text(world: World, name: str, size: int) -> None:
    """Numbered words on one line, which later steps write as `${<name>}`."""
    world.names[name] = " ".join(f"word{number:05}" for number in range(size * 100))
