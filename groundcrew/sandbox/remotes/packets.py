"""Git's pkt-line framing, as gitprotocol-common(5) has it."""

import re
from collections.abc import Iterable, Iterator
from typing import IO

from groundcrew.foundation.errors import CrewError

FLUSH, RESPONSE_END = b"0000", b"0002"
MAX_PAYLOAD_BYTES = 65516

_LENGTH = re.compile(rb"[0-9a-f]{4}")


class ProtocolError(CrewError):
    pass


def framed(payload: bytes) -> bytes:
    return b"%04x%b" % (len(payload) + 4, payload)


def section(payloads: Iterable[bytes]) -> bytes:
    return b"".join(map(framed, payloads)) + FLUSH


def read(stream: IO[bytes]) -> bytes:
    """One whole packet, with its length. Raises EOFError if the other side has hung up."""
    head = stream.read(4)
    if len(head) == 4 and not _LENGTH.fullmatch(head):
        raise ProtocolError(f"{head!r} is not git's protocol.")
    length = max(int(head, 16), 4) if len(head) == 4 else 4
    if len(packet := head + stream.read(length - 4)) < length:
        raise EOFError
    return packet


def until(end: bytes, stream: IO[bytes]) -> Iterator[bytes]:
    while (packet := read(stream)) != end:
        yield packet


def send(stream: IO[bytes], data: bytes) -> None:
    stream.write(data)
    stream.flush()
