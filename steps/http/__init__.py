"""Steps for HTTP on loopback: stand-in servers, and requests to the program under test."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from harness.world.world import World as World
else:
    World = object
