"""Steps for any command-line program: its files, environment, output and terminal."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness.world.world import World as World
else:
    World = object
