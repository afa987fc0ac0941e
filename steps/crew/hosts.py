"""Awkward hosts"""

import contextlib
import os
import shutil

import pytest

from .. import given, then
from . import CrewWorld


@given(
    "crew can write no file larger than {size:d} KB",
    example="crew can write no file larger than 100 KB",
)
def little_room(world: CrewWorld, size: int) -> None:
    """A write past that fails part way, as on a disk that is nearly full."""
    world.crew.start_through("sh", "-c", f'ulimit -f {size * 2} && exec "$@"', "sh")


@given('"{path}" is a disk of {size:d} MB', example='"${BASE}" is a disk of 30 MB')
def small_disk(world: CrewWorld, path: str, size: int) -> None:
    """A tmpfs. Skipped unless the run is started by `CREWSPEC_MAY_MOUNT=1 unshare -Urm`."""
    if not os.environ.get("CREWSPEC_MAY_MOUNT"):
        pytest.skip("it mounts a disk, so run it with `CREWSPEC_MAY_MOUNT=1 unshare -Urm`")
    folder = world.path(path)
    folder.mkdir(parents=True, exist_ok=True)
    # The shell stays in the folder that the mount covers, and so can copy from it.
    script = f'mount -t tmpfs -o size={size}m,mode=700 small "$1" && cp -a . "$1"'
    world.run("sh", "-c", script, "sh", folder, cwd=folder)


@given('the disk "{path}" fills up', example='the disk "${BASE}" fills up')
def fill_disk(world: CrewWorld, path: str) -> None:
    """To its last byte. Only for a disk that the scenario has made."""
    folder = world.path(path)
    world.expect.now("a disk of the scenario's own", str(folder), folder.is_mount())
    with (folder / "filling").open("ab", buffering=0) as file, contextlib.suppress(OSError):
        while True:
            file.write(bytes(1 << 16))
    free = shutil.disk_usage(folder).free
    world.expect.now("a full disk", f"{free} bytes free", free == 0)


@then(
    'the disk "{path}" has at least {size:d} MB free',
    example='the disk "${BASE}" has at least 5 MB free',
)
def has_room(world: CrewWorld, path: str, size: int) -> None:
    free = shutil.disk_usage(world.path(path)).free / 1e6
    world.expect.now(f"at least {size} MB free", f"{free:.1f} MB", free >= size)


@given("the folder that I am in has been removed")
def folder_removed(world: CrewWorld) -> None:
    """As a workspace is, under the shell of someone who was reviewing it."""
    world.crew.start_through("sh", "-c", 'cd "$(mktemp -d)" && rmdir "$PWD" && exec "$@"', "sh")


@given("crew runs as {user:root|an ordinary user}", example="crew runs as an ordinary user")
def runs_as(world: CrewWorld, user: str) -> None:
    """In a user namespace."""
    number = 0 if user == "root" else 1000
    world.crew.start_through(world.real("unshare"), f"--map-user={number}", f"--map-group={number}")
