"""Putting a saboteur between a world and the programs that it tests."""

import json
from collections.abc import Collection
from pathlib import Path

import msgspec

from ..crew.world import CrewWorld
from ..world.files import read_if_there, write_whole
from ..world.host import Host, fake_text
from ..world.world import World
from .saboteurs import Saboteur

PROGRAM = "saboteur"


class Wrapping:
    """Around the programs that are `named`; with none, around any command that a step starts."""

    def __init__(self, world: World, saboteur: Saboteur, named: Collection[str]) -> None:
        self._world = world
        self._program = str(world.install(PROGRAM, fake_text("saboteur.py")))
        self._usual = {name: world.programs[name].command for name in named}
        self._is_around_crew = False
        places = {"NOTES": world.root / "saboteur-notes"}
        if isinstance(world, CrewWorld):
            places |= _places_of(world)
            if not (saboteur.is_general or named):
                self._wrap_crew(world)
        plan = msgspec.structs.asdict(saboteur) | {
            "commands": saboteur.commands(),
            "places": places,
        }
        write_whole(Path(f"{self._program}.json"), json.dumps(plan, default=str))

    def set(self, *, acting: bool) -> None:
        """For what is started from now on. Around crew, it acts throughout."""
        if not (self._is_around_crew or self._usual):
            self._world.commands.through = self._around([]) if acting else []
        for name, command in self._usual.items():
            self._world.programs[name].command = self._around(command) if acting else command

    def _wrap_crew(self, world: CrewWorld) -> None:
        self._is_around_crew = True
        world.crew.command = self._around(world.crew.command)
        # In a sandbox the saboteur could reach none of what it tampers with.
        if not world.confined:
            world.agents.crew_command = self._around(world.agents.crew_command)

    def _around(self, command: list[str]) -> list[str]:
        return [self._program, json.dumps(command)]


def _places_of(world: CrewWorld) -> dict[str, Path]:
    return {
        "BASE": world.places.base,
        "CONFIG": world.places.config,
        "STATE": world.places.state,
        "WORKSPACES": world.places.workspaces,
        "LOG": world.places.log,
    }


def had_effect(host: Host) -> bool:
    """Not if, say, it was to blank the errors of commands that printed none."""
    return (host.bin / f"{PROGRAM}.effect").exists()


def crash_in(host: Host) -> str:
    """What went wrong in the saboteur itself, if anything."""
    return (read_if_there(host.bin / f"{PROGRAM}.crash") or b"").decode()
