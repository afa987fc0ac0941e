"""Awkward hosts"""

from .. import given
from . import CrewWorld


@given(
    "crew can write no file larger than {size:d} KB",
    example="crew can write no file larger than 100 KB",
)
def little_room(world: CrewWorld, size: int) -> None:
    """A write past that fails part way, as on a disk that is nearly full."""
    world.crew.start_through("sh", "-c", f'ulimit -f {size * 2} && exec "$@"', "sh")


@given("the folder that I am in has been removed")
def folder_removed(world: CrewWorld) -> None:
    """As a workspace is, under the shell of someone who was reviewing it."""
    world.crew.start_through("sh", "-c", 'cd "$(mktemp -d)" && rmdir "$PWD" && exec "$@"', "sh")


@given("crew runs as {user:root|an ordinary user}", example="crew runs as an ordinary user")
def runs_as(world: CrewWorld, user: str) -> None:
    """In a user namespace."""
    number = 0 if user == "root" else 1000
    world.crew.start_through(world.real("unshare"), f"--map-user={number}", f"--map-group={number}")
