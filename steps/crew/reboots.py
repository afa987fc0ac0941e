"""Reboots"""

import json
import signal
import uuid
from contextlib import suppress

import psutil

from .. import when
from . import CrewWorld, processes


@when("the machine {how:reboots|loses power}", example="the machine reboots")
def reboot(world: CrewWorld, how: str) -> None:
    """Every process of the scenario is killed, and each run record is made to name a boot that is
    not this one. In a reboot, the agents' sessions first get SIGTERM and time to end."""
    in_sessions = world.tmux.processes()
    for process in in_sessions:
        with suppress(psutil.NoSuchProcess):
            process.send_signal(signal.SIGTERM if how == "reboots" else signal.SIGKILL)
    if how == "reboots":
        world.expect.equal("the number of sessions", lambda: len(world.tmux.sessions()), 0)
    processes.end_all_in(world.root)
    for file in world.places.runs.glob("*.json"):
        record = json.loads(file.read_text())
        if "boot" in record:
            file.write_text(json.dumps(record | {"boot": str(uuid.uuid4())}))
