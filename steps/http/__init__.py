"""Steps for servers on loopback."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness.world.world import World as World
else:
    World = object
