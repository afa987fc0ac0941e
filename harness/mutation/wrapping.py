"""Putting a saboteur between a world and its crew."""

import json

import msgspec

from ..crew.world import CrewWorld
from ..world.files import read_if_there, write_whole
from ..world.host import Host, fake_text
from .saboteurs import Saboteur

PROGRAM = "saboteur"


def wrap(world: CrewWorld, saboteur: Saboteur) -> None:
    program = world.install(PROGRAM, fake_text("saboteur.py"))
    places = {
        "BASE": world.places.base,
        "CONFIG": world.places.config,
        "STATE": world.places.state,
        "WORKSPACES": world.places.workspaces,
        "LOG": world.places.log,
        "NOTES": world.root / "saboteur-notes",
    }
    plan = {**msgspec.structs.asdict(saboteur), "commands": saboteur.commands(), "places": places}
    write_whole(program.with_suffix(".json"), json.dumps(plan, default=str))
    world.crew.command = [str(program), json.dumps(world.crew.command)]
    # In a sandbox the saboteur could reach none of what it tampers with.
    if not world.confined:
        world.agents.crew_command = [str(program), json.dumps(world.agents.crew_command)]


def crash_in(host: Host) -> str:
    """What went wrong in the saboteur itself, if anything."""
    return (read_if_there(host.bin / f"{PROGRAM}.crash") or b"").decode()
