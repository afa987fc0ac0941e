"""Serves the plain HTTP that gh sends to its `http_unix_socket`."""

import http.client
import re
import socket
from collections.abc import Callable, Iterable
from functools import partial

import h11
import msgspec

from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox.gh import operations, rest
from groundcrew.sandbox.gh.github import Answer, GitHub
from groundcrew.sandbox.gh.scope import Refused, Scope
from groundcrew.sandbox.gh.site import PUBLIC_HOST, Site, TaskRepo
from groundcrew.sandbox.network import outbound
from groundcrew.sandbox.network.hosts import Address
from groundcrew.sandbox.supervisor.settings import GhLogin

MAX_REQUEST_BYTES = 1 << 20
_IDLE_SECONDS = 60
# The supervisor shares the agent's terminal, which is no place for a traceback.
_FAILURES = (
    *(CrewError, OSError, outbound.Denied, http.client.HTTPException),
    *(ValueError, RecursionError, h11.LocalProtocolError),
)
_PASSED_OUT = re.compile(
    r"accept|user-agent|time-zone|graphql-features|x-github-api-version|if-none-match"
)
_PASSED_IN = re.compile(
    r"content-(type|disposition)|link|etag|last-modified|retry-after|x-ratelimit-.*"
    r"|x-(accepted-)?oauth-scopes|x-github-(request-id|enterprise-version)"
)


class _Request(msgspec.Struct, frozen=True):
    method: str
    target: str
    headers: dict[str, str]
    body: bytes

    @property
    def host(self) -> str:
        return self.headers.get("host", "").lower()

    @property
    def is_graphql(self) -> bool:
        return self.target in ("/graphql", "/api/graphql")


class Gate:
    def __init__(
        self,
        login: GhLogin,
        repos: Callable[[], Iterable[TaskRepo]],
        admits: Callable[[Address], bool],
        note: Callable[[str, str], None],
    ) -> None:
        """`note` is told each refusal."""
        self._sites = {Site(host): GitHub(Site(host), login.variables) for host in login.hosts}
        self._repos, self._admits, self._note = repos, admits, note

    def serve(self, client: socket.socket) -> None:
        """One request a connection."""
        client.settimeout(_IDLE_SECONDS)
        wire = h11.Connection(h11.SERVER)
        reply = partial(_reply, wire, client)
        try:
            request = _read(wire, client)
        except h11.RemoteProtocolError as error:
            return reply(_error(400, f"crew cannot read that request: {error}"))
        try:
            return self._pass_on(request, reply)
        except Refused as refusal:
            called = f"{request.method} {request.target.partition('?')[0]}"
            what = f"gh's request {refusal.subject or called}"
            self._note(what, str(refusal))
            # gh prints a GraphQL error plainly only if its status is 200.
            status, text = 200 if request.is_graphql else 403, f"crew refused {what}: {refusal}"
        except _FAILURES as error:
            status, text = 502, f"crew could not ask GitHub: {error}"
        # An answer that breaks off is left without its end, by which gh can tell.
        if wire.our_state is h11.SEND_RESPONSE:
            reply(_error(status, text), is_head=request.method == "HEAD")
        return None

    def _pass_on(self, request: _Request, reply: Callable[..., None]) -> None:
        site = next((it for it in self._sites if it.is_api(request.host, request.target)), None)
        own = [repo for repo in self._repos() if site and repo.host == site.host]
        if not (site and own):
            raise Refused(
                f"it is for {request.host}, not for the GitHub API of this task's remotes"
            )
        if not self._admits(Address(site.api_host, 443)):
            raise Refused(f"the sandbox does not allow {site.api_host}")
        github = self._sites[site]
        scope = Scope(own, github, has_public_repos=site.host == PUBLIC_HOST)

        def check(method: str, target: str, body: bytes) -> tuple[str, bytes]:
            if (method, target) == ("POST", site.graphql):
                return target, operations.check(body, scope)
            path, body = rest.check(method, target.removeprefix(site.rest), body, scope)
            return site.rest + path, body

        headers = {k: value for k, value in request.headers.items() if _PASSED_OUT.fullmatch(k)}
        headers["content-type"] = "application/json; charset=utf-8"
        with github.send(request.method, request.target, headers, request.body, check) as answer:
            reply(answer, is_head=request.method == "HEAD")


def _read(wire: h11.Connection, client: socket.socket) -> _Request:
    head, body = None, bytearray()
    while len(body) <= MAX_REQUEST_BYTES:
        match event := wire.next_event():
            case h11.Request():
                head = event
            case h11.Data():
                body += event.data
            case h11.EndOfMessage() if head:
                headers = {name.decode(): value.decode("latin-1") for name, value in head.headers}
                return _Request(head.method.decode(), head.target.decode(), headers, bytes(body))
            case h11.NEED_DATA:
                wire.receive_data(client.recv(1 << 16))
            case _:
                raise ConnectionAbortedError
    raise h11.RemoteProtocolError(f"it passes the limit of {MAX_REQUEST_BYTES:,} bytes")


def _reply(
    wire: h11.Connection, client: socket.socket, answer: Answer, *, is_head: bool = False
) -> None:
    kept = [
        (name.encode(), value.encode("latin-1"))
        for name, value in answer.headers
        if _PASSED_IN.fullmatch(name.lower())
    ]
    reason = http.client.responses.get(answer.status, "")
    head = h11.Response(
        status_code=answer.status, reason=reason, headers=[*kept, (b"Connection", b"close")]
    )
    client.sendall(wire.send(head))
    for chunk in () if is_head else filter(None, answer.body):
        client.sendall(wire.send(h11.Data(chunk)))
    client.sendall(wire.send(h11.EndOfMessage()))


def _error(status: int, text: str) -> Answer:
    body = {"errors": [{"message": text}]} if status == 200 else {"message": text}
    return Answer(status, [("Content-Type", "application/json")], iter([msgspec.json.encode(body)]))
