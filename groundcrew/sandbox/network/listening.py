"""Serves each connection to a socket in a thread of its own."""

import select
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress

Handler = Callable[[socket.socket], None]


def serve(
    handlers: dict[socket.socket, Handler], *, limit: int, until: socket.socket | None = None
) -> None:
    """Returns once `until` is readable. Connections beyond `limit` wait their turn."""
    free = threading.Semaphore(limit)
    listeners = {listener.fileno(): listener for listener in handlers}
    poller = select.poll()
    for descriptor in [*listeners, until.fileno()] if until else listeners:
        poller.register(descriptor, select.POLLIN)

    def handle(handler: Handler, connection: socket.socket) -> None:
        try:
            with connection, suppress(OSError):
                if connection.family != socket.AF_UNIX:
                    connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                handler(connection)
        finally:
            free.release()

    while True:
        for descriptor, _ in poller.poll():
            if descriptor not in listeners:
                return
            if not free.acquire(timeout=0.1):
                continue
            listener = listeners[descriptor]
            try:
                connection, _ = listener.accept()
            except OSError:  # out of descriptors, until some connection ends
                free.release()
                time.sleep(0.05)
            else:
                arguments = (handlers[listener], connection)
                threading.Thread(target=handle, args=arguments, daemon=True).start()
