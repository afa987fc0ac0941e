"""What is done in a recording, and what came of it in one world."""

import contextlib
import os
import tempfile
from collections.abc import Callable, Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from ...gherkin.project import Project
from ...world import clean_up
from ...world.matchers import composed
from ...world.output import Stream
from ...world.polling import Mismatch
from ...world.programs import resolve
from ...world.result import Result
from ...world.world import World

WAIT_SECONDS = 20
#: The names of the folders that differ from one world to the next.
PLACES = ("${HOME}", "${ROOT}")


class CannotSave(Exception):
    """Its text says what to do."""


class Command(NamedTuple):
    line: str
    #: The folder that it left the shell in, if that is another, and the variables that it changed.
    folder: str | None = None
    variables: dict[str, str | None] = {}
    #: Not if those changes are all that it does.
    is_run: bool = True


class Take(NamedTuple):
    """One run of a command."""

    exit_code: int | None
    #: As a check would see them. One that was too long to keep is None.
    texts: dict[Stream, str | None]
    #: Fills in `${NAME}`s as its world did.
    fill: Callable[[str], str]
    #: Where the programs under test are on this machine.
    paths: list[str]


@contextlib.contextmanager
def fresh_world(project: Project) -> Iterator[World]:
    """As a scenario of that project would get, unless it spoke of a pack that is not named."""
    settings = project.settings
    try:
        programs = {name: resolve(line, project.folder) for name, line in settings.commands.items()}
    except ValueError as error:
        raise CannotSave(f"Under `programs:`, {error}; build or install it first.") from None
    with clean_up.folder_for_worlds() as folder:
        root = Path(tempfile.mkdtemp(prefix="", dir=folder))
        if "crew" in settings.packs:
            plugin = import_module("crewspec.crew.plugin")
            crew = resolve(plugin.default_command(), project.folder)
            world: World = plugin.CrewWorld(root, WAIT_SECONDS, crew)
        else:
            world = World(root, WAIT_SECONDS)
        try:
            for name, command in programs.items():
                world.add_program(name, command)
            yield world
        finally:
            world.close()


def run(world: World, line: str, *, before: str = "", seconds: float | None = None) -> Result:
    """As its step will: more than one line makes a script."""
    start = world.lines.run_script if "\n" in line else world.lines.run
    return start(before + line, seconds=seconds, check=False)


def take_of(world: World) -> Take:
    """Of the latest command."""
    texts: dict[Stream, str | None] = {"stdout": None, "stderr": None}
    for stream in texts:
        with contextlib.suppress(Mismatch):
            texts[stream] = composed(world.output.subject(stream).text())
    words = (word for program in world.programs.values() for word in program.given)
    return Take(world.output.exit_code, texts, world.expand, list(filter(os.path.isabs, words)))


def carry_over(world: World, command: Command) -> None:
    if command.folder is not None:
        world.cwd = world.path(command.folder)
        world.cwd.mkdir(parents=True, exist_ok=True)
    for name, value in command.variables.items():
        if value is None:
            world.env.pop(name, None)
        else:
            world.set_variable(name, value)


def replay(project: Project, commands: Sequence[Command]) -> list[Take | None]:
    """A take of each, in another world."""
    takes: list[Take | None] = []
    with fresh_world(project) as world:
        for command in commands:
            takes.append(None)
            with contextlib.suppress(Mismatch):  # it did not end in time
                if command.is_run:
                    run(world, command.line)
                    takes[-1] = take_of(world)
            carry_over(world, command)
    return takes


def with_names(text: str, fill: Callable[[str], str], names: Sequence[str] = PLACES) -> str:
    """With these in place of the world's own folders."""
    for place, name in zip(PLACES, names, strict=True):
        text = text.replace(fill(place), name)
    return text
