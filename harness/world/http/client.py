"""Requests to the program under test."""

import contextlib
import http.client
import ipaddress
import time
from collections.abc import Sequence
from urllib.parse import SplitResult, quote, urlsplit

from ..host import Host
from ..polling import Mismatch, Misuse
from ..subject import Subject
from .messages import REQUEST, Message, as_text, header_of, headers_in

MOST_READ_MB = 128
CHUNK = 1 << 20
# All that may stand in an address as it is. A scenario may mean to send a stray "%".
_KEPT = "!$%&'()*+,/:;=?@[]~"


def on_loopback(url: str) -> SplitResult:
    with contextlib.suppress(ValueError):
        parts = urlsplit(url)
        host = parts.hostname or ""
        is_local = host == "localhost" or ipaddress.ip_address(host).is_loopback
        if parts.scheme == "http" and is_local and parts.port and "@" not in parts.netloc:
            return parts
    raise Mismatch("an address on this machine, such as http://127.0.0.1:${port}", url)


class Client:
    def __init__(self, host: Host) -> None:
        self._host = host
        self._base = ""
        self._response: Message | None = None

    @property
    def response(self) -> Message:
        if not self._response:
            raise Misuse('an earlier step: When I request "GET /..."', "none has")
        return self._response

    def body(self) -> Subject:
        return Subject(self._host, "the response", lambda: self.response.body, lambda: True)

    def header(self, header: str) -> Subject:
        name, response = f'the header "{header}" of the response', self.response
        return Subject(
            self._host,
            name,
            lambda: response.header(header),
            lambda: True,
            instead=response.__str__,
        )

    def aim_at(self, address: str) -> None:
        self._base = on_loopback(_as_url(self._host.expand(address))).geturl().rstrip("/")

    def send(self, line: str, headers: Sequence[str], body: str | None) -> None:
        """It follows no redirect, keeps no cookie and uses no proxy."""
        expand = self._host.expand
        self._response = None
        self._host.refuse_unknown_names(line := expand(line))
        if not (found := REQUEST.fullmatch(line)):
            raise Mismatch('a request such as "GET /users"', line)
        method, target = found.groups()
        if target.startswith("/") and not self._base:
            raise Misuse('an earlier step: Given the service is at "127.0.0.1:${port}"', line)
        url = on_loopback(self._base + target if target.startswith("/") else _as_url(target))
        request = Message(line, [header_of(expand(each)) for each in headers], expand(body or ""))
        seconds = self._host.expect.seconds
        connection = http.client.HTTPConnection(url.hostname or "", url.port, timeout=seconds)
        with contextlib.closing(connection):
            # A service that has only just been started is not listening yet.
            self._host.expect.eventually(
                f"something to listen at {url.netloc}", lambda: _connects(connection)
            )
            try:
                _write(connection, method, url, request, has_body=body is not None)
                self._response = _read(connection, seconds)
            except TimeoutError:
                raise Mismatch(f"a whole answer to {line} within {seconds:g} s", None) from None
            except (OSError, http.client.HTTPException) as error:
                raise Mismatch(f"a whole answer to {line}", repr(error)) from None


def _as_url(address: str) -> str:
    return address if "://" in address.partition("?")[0] else f"http://{address}"


def _connects(connection: http.client.HTTPConnection) -> bool:
    try:
        connection.connect()
    except OSError:
        return False
    # A socket that happens to get that very port connects to itself.
    if connection.sock.getsockname() == connection.sock.getpeername():
        connection.close()
    return connection.sock is not None


def _write(
    connection: http.client.HTTPConnection,
    method: str,
    url: SplitResult,
    request: Message,
    *,
    has_body: bool,
) -> None:
    target = quote((url.path or "/") + (f"?{url.query}" if url.query else ""), safe=_KEPT)
    connection.putrequest(
        method,
        target,
        skip_host=request.header("Host") is not None,
        skip_accept_encoding=request.header("Accept-Encoding") is not None,
    )
    body = request.body.encode(errors="surrogateescape")
    for name, value in request.with_a_type():
        connection.putheader(name, value.encode(errors="surrogateescape"))
    takes_body = has_body or method in ("POST", "PUT", "PATCH")
    if takes_body and request.header("Content-Length") is None:
        connection.putheader("Content-Length", str(len(body)))
    connection.endheaders(body)


def _read(connection: http.client.HTTPConnection, seconds: float) -> Message:
    deadline, body = time.monotonic() + seconds, bytearray()
    with connection.getresponse() as response:
        while chunk := response.read1(CHUNK):
            body += chunk
            if len(body) > MOST_READ_MB << 20:
                raise Mismatch(f"a response of at most {MOST_READ_MB} MB", "more")
            if time.monotonic() > deadline:
                raise TimeoutError
        if response.length:
            raise http.client.IncompleteRead(bytes(body), response.length)
        title = f"{response.status} {response.reason}"
        return Message(title, headers_in(response.headers), as_text(body))
