"""Folders, variables and names"""

import os
import sys

import pytest

from .. import Text, Texts, given, when
from . import World, matchers, ports, regexes

PLATFORMS = {"Linux": "linux", "macOS": "darwin"}


@given('I am in the folder "{path}"', example='I am in the folder "project"')
def change_folder(world: World, path: str) -> None:
    """Later commands run there. At first they run in the home folder."""
    world.cwd = world.path(path)
    world.cwd.mkdir(parents=True, exist_ok=True)


@given('the variable "{name}" is "{value}"', example='the variable "NO_COLOR" is "1"')
def set_variable(world: World, name: str, value: str) -> None:
    world.set_variable(name, value)


@given('the variable "{name}" is {state:unset|inherited}', example='the variable "TERM" is unset')
def reset_variable(world: World, name: str, state: str) -> None:
    """An inherited one has the value that it has for crewspec itself, or none."""
    world.env.pop(name, None)
    if state == "inherited" and name in os.environ:
        world.set_variable(name, os.environ[name])


@given('a free port "{name}"', example='a free port "web"')
def free_port(world: World, name: str) -> None:
    """Later steps write its number as `${<name>}`."""
    world.remember(name, ports.free_port(taken=world.names.values()))


@when('I wait for the port "{port}" to open', example='I wait for the port "${web}" to open')
def wait_for_port(world: World, port: str) -> None:
    """Until something on this machine takes a connection there."""
    number = world.names.get(port) or world.expand(port)
    is_a_port = number.isdecimal() and 0 < int(number) < 1 << 16
    world.expect.now("a port, such as 8080 or ${web}", number, is_a_port)
    world.expect.eventually(f"something to listen on {number}", lambda: ports.is_open(int(number)))


@when(
    'I remember ["{regex}" from ]{text:text} as "{name}"',
    example=r'I remember "id (\d+)" from the output as "id"',
)
def remember(world: World, regex: str | None, text: Text, name: str) -> None:
    """Later steps write it as `${<name>}`. It is the pattern's first group, or else its match, or
    else the whole text without its last line break. It must not be empty."""
    subject = text.of(world)
    pattern = matchers.MATCHES.filled(regex, world.expand) if regex else None

    def value_in(seen: str) -> str:
        if pattern is None:
            return seen.rstrip("\r\n")
        match = regexes.search(pattern, seen)
        return (match[1 if match.re.groups else 0] or "") if match else ""

    wanted = f"a match of {pattern!r}" if pattern else "something"
    seen = subject.check(f"{wanted} to remember in {subject}", lambda seen: bool(value_in(seen)))
    world.remember(name, value_in(seen))


@given("this scenario needs {programs:list}", example='this scenario needs "jq" and "curl"')
@given("this scenario needs {platform:Linux|macOS}", example="this scenario needs Linux")
def needs(world: World, programs: Texts | None = None, platform: str | None = None) -> None:
    """It is skipped if a program is not on your PATH, or on another platform."""
    if platform and sys.platform != PLATFORMS[platform]:
        pytest.skip(f"it needs {platform}")
    missing = [name for name in programs or [] if not world.offer(name)]
    has_another = programs and programs.are_alternatives and missing != programs
    if missing and not has_another:
        pytest.skip(f"not installed: {', '.join(missing)}")
