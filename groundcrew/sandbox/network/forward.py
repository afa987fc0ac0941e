"""Joins a loopback port of this machine to a server in one of a task's sandboxes."""

import errno
import socket
from collections.abc import Iterator
from contextlib import suppress

from groundcrew.sandbox import guests
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.network import proxy
from groundcrew.sandbox.runners import namespaces
from groundcrew.sandbox.supervisor import mounts

HOST = "127.0.0.1"
_LISTENING = "0A"


def listen(wanted: int) -> socket.socket:
    """On that port, or on any other if it cannot be had."""
    try:
        return socket.create_server((HOST, wanted))
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise
    return socket.create_server((HOST, 0))


def ports(slug: str) -> list[int]:
    """Those that the task's own programs listen on."""
    return sorted({port for _, found in _sandboxes(slug) for port in found})


def carry(slug: str, port: int, client: socket.socket) -> bool:
    """False if nothing listens there. It looks anew each time, so a server may be restarted."""
    for network, found in _sandboxes(slug):
        if port in found:
            with namespaces.connect_in(network, port) as server:
                proxy.join(client, server)
            return True
    return False


def _sandboxes(slug: str) -> Iterator[tuple[int, set[int]]]:
    """The network of each, with its ports. A person's shell goes before the agent."""
    for session in (*guests.sessions(slug), slug):
        held = mounts.held_by_supervisor(SandboxFolder(session))
        path = next((path for target, path in held.items() if target.startswith("net:")), None)
        with suppress(OSError), open(path or "", "rb") as network:  # it may have just ended
            rows = (line.split() for line in namespaces.tcp_sockets(network.fileno()))
            # The supervisor's own lead out of the sandbox again.
            addresses = (
                r[1] for r in rows if r[3] == _LISTENING and f"socket:[{r[9]}]" not in held
            )
            yield network.fileno(), {int(it.rpartition(":")[2], 16) for it in addresses}
