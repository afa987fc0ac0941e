"""Ports on loopback, for a program that serves."""

import socket
from collections.abc import Container

CONNECT_SECONDS = 1


def free_port(taken: Container[str]) -> str:
    while True:
        with socket.create_server(("127.0.0.1", 0)) as probe:
            port = str(probe.getsockname()[1])
        if port not in taken:
            return port


def is_open(port: int) -> bool:
    try:
        with socket.create_connection(("localhost", port), CONNECT_SECONDS) as connection:
            # A socket that happens to get that very port connects to itself.
            return bool(connection.getsockname() != connection.getpeername())
    except OSError:
        return False
