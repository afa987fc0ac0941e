"""Where a confined CLI asks for a new token, in place of its vendor's login server.

The answer holds nothing, so it does not matter who asks. By then the new token is in the CLI's
file, which it reads again.
"""

import socket
import threading
from functools import partial

from groundcrew.sandbox.network import listening
from groundcrew.sandbox.network.hosts import Address
from groundcrew.sandbox.supervisor.logins import Lender

_ANSWER = (
    b"HTTP/1.1 200 OK\r\nContent-Type: application/json\r\nContent-Length: 2\r\n"
    b"Connection: close\r\n\r\n{}"
)
_MAX_REQUEST_BYTES = 1 << 16
_REQUEST_SECONDS = 5


def open_for(lender: Lender) -> Address:
    def answer(client: socket.socket) -> None:
        client.settimeout(_REQUEST_SECONDS)
        client.recv(_MAX_REQUEST_BYTES)
        lender.update()
        client.sendall(_ANSWER)
        client.shutdown(socket.SHUT_WR)
        # Closing with some of the request unread would reset the connection.
        client.recv(_MAX_REQUEST_BYTES, socket.MSG_WAITALL)

    listener = socket.create_server(("127.0.0.1", 0))
    handlers: dict[socket.socket, listening.Handler] = {listener: answer}
    threading.Thread(target=partial(listening.serve, handlers, limit=4), daemon=True).start()
    return Address(*listener.getsockname())
