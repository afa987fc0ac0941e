"""`crew forward`: makes a task's servers reachable from this machine, until it is interrupted."""

import socket
import time
from collections.abc import Callable
from functools import partial

from groundcrew.foundation.errors import CrewError
from groundcrew.run.record import Record
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.network import forward as way_in
from groundcrew.sandbox.network import listening
from groundcrew.sandbox.network.gateway import MAX_CONNECTIONS
from groundcrew.sandbox.runners import runner
from groundcrew.session.folder import SessionFolder

_GLANCE_SECONDS = 0.25
# An agent chooses what listens, and must not be able to take every port of the machine.
_MOST_PORTS = 10


def forward(record: Record, port: int | None, tell: Callable[[str], None]) -> None:
    """With no `port`, those that are open when it first finds any."""
    task, slug = record.task_id, record.slug
    is_unconfined = SessionFolder(slug).has_live_agent() and not SandboxFolder(slug).path.exists()
    if is_unconfined or not (runner.HAS_NAMESPACES and runner.is_on()):
        raise CrewError(f"{task} has no network of its own, so its ports are already yours.")
    advice = f"`crew shell {task} -- COMMAND` starts a server."
    found = way_in.ports(slug)
    if port is None and not found:
        tell(f"Waiting for {task} to listen on a port. {advice}")
        while not (found := way_in.ports(slug)):
            time.sleep(_GLANCE_SECONDS)
    if port is None and len(found) > _MOST_PORTS:
        raise CrewError(f"{task} listens on {len(found)} ports. Name one: crew forward {task} PORT")

    def serve(inner: int, client: socket.socket) -> None:
        if not way_in.carry(slug, inner, client):
            tell(f"Nothing listens on port {inner} of {task}. {advice}")

    handlers: dict[socket.socket, listening.Handler] = {}
    for inner in [port] if port else found:
        handlers[listener := way_in.listen(inner)] = partial(serve, inner)
        state = "" if inner in found else ", where nothing listens yet"
        tell(f"http://{way_in.HOST}:{listener.getsockname()[1]} is port {inner} of {task}{state}.")
    tell("Ctrl-C stops forwarding.")
    listening.serve(handlers, limit=MAX_CONNECTIONS)
