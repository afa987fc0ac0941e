import shutil

import pytest
from crewspec.world.world import World


@pytest.fixture
def world(tmp_path):
    """The general one, with no crew in it."""
    world = World(tmp_path / "world", wait=30)
    yield world
    world.close()


@pytest.fixture
def sh(world):
    return world.add_program("sh", [shutil.which("sh")])
