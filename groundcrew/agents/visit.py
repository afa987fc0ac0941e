"""Runs a command with what a task's agent gets, but for its model's login, in a sandbox apart."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from groundcrew.agents import start
from groundcrew.agents.model import AgentCommand, Launch
from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox import guests
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.network.denials import denied_hosts
from groundcrew.sandbox.supervisor import mounts
from groundcrew.session import lineage


class Visit(msgspec.Struct, frozen=True):
    """`argv` starts its supervisor, which has to inherit the guest's lock."""

    launch: Launch
    guest: guests.Guest
    argv: list[str]
    environment: dict[str, str]

    def denials(self) -> str | None:
        config = self.launch.config
        if denied := denied_hosts(self.guest.session, config.settings.sandbox):
            return (
                f"The sandbox denied {', '.join(denied)}. "
                f"To allow a host, add it to sandbox.additionalNetwork in {config.file}."
            )
        return None


@contextmanager
def visiting(launch: Launch, script: str, program: str = "") -> Iterator[Visit]:
    """It may read `program`, as an agent may read its own."""
    is_beside = _has_confined_agent(launch) or bool(guests.sessions(launch.slug))
    guest = guests.Guest(launch.slug)
    try:
        launch = msgspec.structs.replace(launch, guest=guest.name, is_beside=is_beside)
        command = AgentCommand(program, None, reopens=False)
        argv, environment = start.furnish(launch, command, script, start.environment_of(launch))
        # The trap spares a traceback, if Ctrl-C comes while the supervisor is starting.
        opening = f'trap "" INT QUIT; {lineage.marking(launch.slug)}; exec "$@"'
        marked = ["/bin/sh", "-c", opening, "sh", *argv]
        yield Visit(launch, guest, marked, environment | {"TERM": os.environ.get("TERM", "dumb")})
    finally:
        guest.leave()


def _has_confined_agent(launch: Launch) -> bool:
    folder, is_alive = SandboxFolder(launch.slug), launch.folder.has_live_agent()
    if is_alive and not folder.path.exists():
        raise CrewError(
            f"the agent of {launch.task_id} is running with no sandbox. "
            f"`crew pause {launch.task_id}` first."
        )
    with mounts.of(folder) as namespace:
        return is_alive or namespace is not None
