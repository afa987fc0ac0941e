"""The filtering HTTP proxy that is a sandbox's only way out."""

import fcntl
import io
import os
import re
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import msgspec

from groundcrew.sandbox.network import hosts, outbound
from groundcrew.sandbox.network.hosts import Address

MAX_HEAD_BYTES = 1 << 16
_CHUNK = 1 << 18
_REQUEST_LINE = re.compile(
    r"(?:CONNECT (?P<tunnel>\S+)|(?P<method>[A-Z-]+) http://(?P<site>[^/?\s]+)(?P<path>\S*))"
    r" (?P<version>HTTP/1\.[01])",
    re.ASCII,
)
_HEADER = re.compile(r"([\w!#$%&'*+.^`|~-]+):([^\r\n\0]*)", re.ASCII)
_ANSWER_HEAD = re.compile(rb"(?P<lines>HTTP/\S+ (?P<status>\d).*?\n)\r?\n", re.DOTALL)
_KEEP_ALIVE = re.compile(rb"(?im)^(connection|keep-alive|proxy-connection):.*\n")
_NOT_PASSED_ON = ("host", "connection", "keep-alive", "proxy-connection", "proxy-authorization")


class Request(msgspec.Struct, frozen=True):
    address: Address
    method: str
    path: str
    version: str
    headers: list[tuple[str, str]]

    def header(self, wanted: str) -> list[str]:
        return [value.lower() for name, value in self.headers if name.lower() == wanted]

    def head(self, upstream: outbound.Upstream | None) -> bytes:
        site = str(self.address).removesuffix(":80")
        target = f"http://{site}{self.path}" if upstream else self.path
        lines = [
            f"{self.method} {target} {self.version}",
            f"Host: {site}",
            *(f"{name}: {v}" for name, v in self.headers if name.lower() not in _NOT_PASSED_ON),
            *(upstream.headers if upstream else ()),
            "Connection: close",
        ]
        return "\r\n".join([*lines, "", ""]).encode("latin-1")


class Proxy(msgspec.Struct, frozen=True):
    allows: Callable[[Address], bool]
    on_denied: Callable[[Address], None]
    # Connects to a port of the sandbox's own loopback, where it has one.
    connect_inside: Callable[[Address], socket.socket] | None = None

    def serve(self, client: socket.socket) -> None:
        """One request or one tunnel a connection, so that each has been checked."""
        with client.makefile("rb") as reader:
            request = read_request(reader)
            if request is None:
                return _answer(client, "400 Bad Request", "This is an HTTP proxy.")
            address, tunnel = request.address, request.method == "CONNECT"
            try:
                server, upstream = self._connect(address, tunnel=tunnel)
            except outbound.Denied as denial:
                self.on_denied(address)
                # Whatever waits for its own server to come up must not take an answer for it.
                if tunnel or not address.is_loopback:
                    _answer(client, "403 Forbidden", str(denial))
                return None
            except OSError as error:
                return _answer(client, "502 Bad Gateway", f"Cannot reach {address}: {error}")
            with server:
                if tunnel:
                    client.sendall(b"HTTP/1.1 200 Connection established\r\n\r\n")
                    return _relay(client, server, lambda: _pass_all(reader.read1, server))
                server.sendall(request.head(upstream))
                send = partial(_pass_body, request, reader, server)
                return _relay(client, server, send, is_http=True)

    def serve_port(self, client: socket.socket) -> None:
        """Joins a port inside the sandbox to the same port on the host, for any protocol."""
        address = Address("localhost", client.getsockname()[1])
        if not self.allows(address):
            return self.on_denied(address)
        with outbound.connect(address) as server:
            return join(client, server)

    def _connect(
        self, address: Address, *, tunnel: bool
    ) -> tuple[socket.socket, outbound.Upstream | None]:
        own = self.connect_inside if address.is_loopback else None
        if not self.allows(address):
            if own:
                with suppress(OSError):
                    return own(address), None
            raise outbound.Denied(f"The groundcrew sandbox does not allow {address}.")
        if upstream := outbound.upstream_for(address, tunnel=tunnel):
            return upstream.tunnel(address) if tunnel else upstream.connect(), upstream
        try:
            return outbound.connect(address), None
        except ConnectionRefusedError:
            if own is None:
                raise
            return own(address), None


def join(client: socket.socket, server: socket.socket) -> None:
    """Passes bytes both ways, until both have ended."""
    _relay(client, server, lambda: _pass_all(client.recv, server))


def read_request(reader: io.BufferedIOBase) -> Request | None:
    lines, room = [], MAX_HEAD_BYTES
    while (line := reader.readline(room)) not in (b"\r\n", b"\n"):
        room -= len(line)
        if not line.endswith(b"\n"):
            return None
        lines.append(line.decode("latin-1").rstrip("\r\n"))
    first = _REQUEST_LINE.fullmatch(lines[0]) if lines else None
    address = first and hosts.parse(first["tunnel"] or first["site"])
    headers = [found for text in lines[1:] if (found := _HEADER.fullmatch(text))]
    if not first or not address or "*" in address.host or len(headers) < len(lines) - 1:
        return None
    request = Request(
        Address(address.host, address.port or (443 if first["tunnel"] else 80)),
        first["method"] or "CONNECT",
        "/" + (first["path"] or "").removeprefix("/"),
        first["version"],
        [(found[1], found[2].strip()) for found in headers],
    )
    # If the next proxy could read the body's end differently, a second request could hide in it.
    lengths, codings = request.header("content-length"), request.header("transfer-encoding")
    plain = not codings and re.fullmatch(r"[0-9]{0,18}", ",".join(lengths))
    chunked = codings == ["chunked"] and not lengths and request.version == "HTTP/1.1"
    return request if plain or chunked else None


def _answer(client: socket.socket, status: str, text: str) -> None:
    body = f"{text}\n".encode()
    head = f"HTTP/1.1 {status}\r\nContent-Length: {len(body)}\r\nConnection: close\r\n\r\n"
    client.sendall(head.encode() + body)


def _relay(
    client: socket.socket, server: socket.socket, send: Callable[[], None], *, is_http: bool = False
) -> None:
    def send_or_hang_up() -> None:
        try:
            send()
        except (OSError, ValueError):
            with suppress(OSError):
                server.shutdown(socket.SHUT_WR)

    sender = threading.Thread(target=send_or_hang_up, daemon=True)
    sender.start()
    try:
        if is_http:
            _pass_answer_head(server, client)
        _download(server, client)
    except OSError:
        for end in (client, server):
            with suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)
    sender.join()


def _pass_answer_head(server: socket.socket, client: socket.socket) -> None:
    """Tells the client that the connection ends here, or it would send its next request on it."""
    received = b""
    while len(received) < MAX_HEAD_BYTES and (chunk := server.recv(MAX_HEAD_BYTES)):
        received += chunk
        while found := _ANSWER_HEAD.match(received):
            received = received[found.end() :]
            if not found["status"].startswith(b"1"):
                head = _KEEP_ALIVE.sub(b"", found["lines"])
                return client.sendall(head + b"Connection: close\r\n\r\n" + received)
            client.sendall(found[0])  # such as 100 Continue; the answer proper follows
    return client.sendall(received)


def _download(server: socket.socket, client: socket.socket) -> None:
    """Linux can move the bytes through a pipe without copying them."""
    if sys.platform == "linux":
        out, into = os.pipe()
        try:
            with suppress(PermissionError):
                fcntl.fcntl(into, fcntl.F_SETPIPE_SZ, _CHUNK)
            while waiting := os.splice(server.fileno(), into, _CHUNK):
                while waiting:
                    waiting -= os.splice(out, client.fileno(), waiting)
        finally:
            os.close(out)
            os.close(into)
    _pass_all(server.recv, client)


def _pass_all(receive: Callable[[int], bytes], to: socket.socket) -> None:
    while chunk := receive(_CHUNK):
        to.sendall(chunk)
    to.shutdown(socket.SHUT_WR)


def _pass_body(request: Request, reader: io.BufferedIOBase, server: socket.socket) -> None:
    def pass_exactly(size: int) -> None:
        while size:
            if not (chunk := reader.read1(min(size, _CHUNK))):
                raise ValueError("the body ends early")
            server.sendall(chunk)
            size -= len(chunk)

    if request.header("transfer-encoding"):
        while (size := int(reader.readline(256).partition(b";")[0], 16)) > 0:
            server.sendall(b"%x\r\n" % size)
            pass_exactly(size)
            reader.readline(2)
            server.sendall(b"\r\n")
        server.sendall(b"0\r\n\r\n")
    else:
        pass_exactly(int("".join(request.header("content-length")) or 0))
    while reader.read1(_CHUNK):
        pass
    server.shutdown(socket.SHUT_WR)
