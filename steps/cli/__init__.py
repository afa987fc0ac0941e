"""Steps for any command-line program: its files, environment, output and terminal."""

from typing import TYPE_CHECKING

__all__ = ["World", "matchers"]

if TYPE_CHECKING:
    from harness.world import matchers
    from harness.world.world import World
else:
    from crewspec.world import matchers

    World = object
