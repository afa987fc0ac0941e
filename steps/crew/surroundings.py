"""What runs around crew"""

import contextlib
import shlex

import psutil

from .. import given, then
from . import CrewWorld


@given("crew is on the PATH")
def on_the_path(world: CrewWorld) -> None:
    """As it is for a user's hooks. Agents have it there anyway."""
    world.install("crew", f'#!/bin/sh\nexec {shlex.join(world.crew.command)} "$@"\n')


@then(
    'the process in "{path}" {fate:is running|has ended}',
    example='the process in "~/server.pid" has ended',
)
def process_fate(world: CrewWorld, path: str, fate: str) -> None:
    """The file holds its pid. Only for a process outside the sandbox."""
    file = world.path(path)

    def pid() -> str:
        return file.read_text().strip() if file.exists() else ""

    def is_running() -> bool:
        with contextlib.suppress(psutil.NoSuchProcess):
            return bool(psutil.Process(int(pid())).status() != psutil.STATUS_ZOMBIE)
        return False

    world.expect.eventually(f"a pid in {file}", pid, str.isdecimal)
    world.expect.now(
        f"that process {pid()} {fate}",
        f"running: {is_running()}",
        is_running() == (fate == "is running"),
    )
