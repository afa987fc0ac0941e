"""The proxy's own connections: direct, or through the proxy that the user has set."""

import os
import re
import socket

import msgspec

from groundcrew.sandbox.network import hosts
from groundcrew.sandbox.network.hosts import Address

CONNECT_SECONDS = 30
_MAX_ANSWER_BYTES = 1 << 16


class Denied(Exception):
    pass


class Upstream(msgspec.Struct, frozen=True):
    address: Address
    headers: list[str]

    def connect(self) -> socket.socket:
        where = (self.address.host, self.address.port or 80)
        return _ready(socket.create_connection(where, CONNECT_SECONDS))

    def tunnel(self, to: Address) -> socket.socket:
        server = self.connect()
        try:
            lines = [f"CONNECT {to} HTTP/1.1", f"Host: {to}", *self.headers, "", ""]
            server.settimeout(CONNECT_SECONDS)
            server.sendall("\r\n".join(lines).encode())
            # Byte by byte, since what follows the answer belongs to the tunnel.
            answer = bytearray()
            while not answer.endswith((b"\n\r\n", b"\n\n")) and len(answer) < _MAX_ANSWER_BYTES:
                if not (byte := server.recv(1)):
                    break
                answer += byte
            if not re.match(rb"HTTP/\S+ 2", answer):
                status = answer.decode("latin-1").partition("\n")[0].strip()
                raise OSError(f"your proxy {self.address} answered {status!r}")
        except OSError:
            server.close()
            raise
        return _ready(server)


def connect(address: Address) -> socket.socket:
    """A name must not lead to this machine, or to a cloud's metadata service, by way of DNS."""
    failure = OSError(f"{address.host} has no address")
    found = socket.getaddrinfo(address.host.encode(), address.port, type=socket.SOCK_STREAM)
    for family, kind, _, _, where in found:
        is_named = address.is_loopback or where[0] == address.host
        if not is_named and hosts.is_local(str(where[0])):
            raise Denied(f"{address.host} leads to {where[0]}, which must be allowed by number.")
        try:
            server = socket.socket(family, kind)
        except OSError:  # no IPv6 here
            continue
        try:
            server.settimeout(CONNECT_SECONDS)
            server.connect(where)
        except OSError as error:
            server.close()
            failure = error
        else:
            return _ready(server)
    raise failure


def upstream_for(address: Address, *, tunnel: bool) -> Upstream | None:
    url = _setting("https_proxy" if tunnel else "http_proxy") or _setting("all_proxy")
    if not url or address.is_loopback or _is_exempt(address):
        return None
    url = url if "://" in url else f"http://{url}"
    proxy = hosts.of_url(url)
    if not proxy or not url.lower().startswith("http://"):
        raise OSError("crew can pass requests on only to a proxy whose URL starts with http://")
    login = re.match(r"\w+://([^/]*)@", url)
    return Upstream(proxy, [_authorization(login[1])] if login else [])


def _authorization(login: str) -> str:
    from base64 import b64encode
    from urllib.parse import unquote_to_bytes

    pair = unquote_to_bytes(login if ":" in login else f"{login}:")
    return f"Proxy-Authorization: Basic {b64encode(pair).decode()}"


def _is_exempt(address: Address) -> bool:
    """As curl reads NO_PROXY: a name covers its subdomains, and a network its addresses."""
    for entry in _setting("no_proxy").replace(",", " ").split():
        if "/" in entry and _is_in_network(address.host, entry):
            return True
        name = entry.removeprefix("*.").removeprefix(".")
        if hosts.allows(hosts.parse_all([name, f"*.{name}"]), address):
            return True
    return False


def _is_in_network(host: str, network: str) -> bool:
    from ipaddress import ip_address, ip_network

    try:
        return ip_address(host) in ip_network(network, strict=False)
    except ValueError:
        return False


def _setting(name: str) -> str:
    return os.environ.get(name) or os.environ.get(name.upper(), "")


def _ready(server: socket.socket) -> socket.socket:
    server.settimeout(None)
    server.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return server
