"""Lists of allowed hosts: `host`, `*.host` and either with `:port`."""

import re
from collections.abc import Iterable

import msgspec

_LOOPBACK = ("localhost", "127.0.0.1", "::1")
_USUAL_PORTS = (22, 80, 443)
_ADDRESS = re.compile(
    r"(?:(?P<name>\*|(?:\*\.)?[a-z0-9_-]+(?:\.[a-z0-9_-]+)*)\.?|\[(?P<ip>[0-9a-f:.]+)\])"
    r"(?::(?P<port>[0-9]{1,5}))?"
)
_MAX_LENGTH = 262


class Address(msgspec.Struct, frozen=True):
    host: str
    # None stands for every port.
    port: int | None

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return host if self.port is None else f"{host}:{self.port}"

    @property
    def is_loopback(self) -> bool:
        return self.host in _LOOPBACK

    @property
    def as_entry(self) -> str:
        """The list entry that a person would write to allow it."""
        usual = self.port in _USUAL_PORTS and not self.is_loopback
        return str(Address(self.host, None) if usual else self)

    def covers(self, wanted: "Address") -> bool:
        if self.port not in (None, wanted.port):
            return False
        if self.is_loopback or wanted.is_loopback:
            return self.is_loopback and wanted.is_loopback
        if self.host.startswith("*"):
            return wanted.host.endswith(self.host[1:]) and not is_local(wanted.host)
        return self.host == wanted.host


class Network:
    """What one sandbox may reach."""

    def __init__(self, entries: list[Address]) -> None:
        self._entries = entries

    def allows(self, wanted: Address) -> bool:
        return allows(self._entries, wanted)

    def loopback_ports(self) -> list[int]:
        return sorted({entry.port for entry in self._entries if entry.is_loopback and entry.port})


def parse(text: str) -> Address | None:
    text = text.strip().lower()
    if not text.isascii():
        try:
            text = ":".join(part.encode("idna").decode() for part in text.split(":"))
        except UnicodeError:
            return None
    found = _ADDRESS.fullmatch(text) if len(text) <= _MAX_LENGTH else None
    if not found or not 0 < int(found["port"] or 1) < 2**16:
        return None
    return Address(found["name"] or found["ip"], int(found["port"]) if found["port"] else None)


def of_url(url: str) -> Address | None:
    """Without any user name or password."""
    found = re.match(r"[\w+]+://(?:[^/?#]*@)?([^/?#]+)", url.strip())
    return parse(found[1]) if found else None


def is_local(host: str) -> bool:
    """Whether it spells this machine or its link, where a cloud's metadata service is."""
    if host.endswith(".localhost"):
        return True
    import socket
    from ipaddress import ip_address

    try:
        # As the resolver reads it, to which `127.2`, `0x7f000002` and `0` are numbers too.
        packed = socket.inet_pton(socket.AF_INET6, host) if ":" in host else socket.inet_aton(host)
    except OSError:
        return ":" in host
    ip = ip_address(packed)
    ip = getattr(ip, "ipv4_mapped", None) or ip
    return ip.is_loopback or ip.is_link_local or not any(ip.packed[:-3])


def parse_all(entries: Iterable[str]) -> list[Address]:
    return [address for entry in entries if (address := parse(entry))]


def allows(entries: Iterable[Address], wanted: Address) -> bool:
    return any(entry.covers(wanted) for entry in entries)
