"""The supervisor's own requests to one GitHub host. Only this module has the user's token."""

import http.client
import os
import re
import ssl
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import Any, TypeVar
from urllib.parse import urljoin, urlsplit

import msgspec
import truststore

from groundcrew.foundation import files, process
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.recent import Recent
from groundcrew.sandbox.gh.scope import Node, Repo
from groundcrew.sandbox.gh.site import Site
from groundcrew.sandbox.network import hosts, outbound

T = TypeVar("T")
# Gives the target and body to send for a method, target and body, or raises.
Check = Callable[[str, str, bytes], tuple[str, bytes]]

MAX_ANSWER_BYTES = 32_000_000
_MAX_REDIRECTS = 5
_SECONDS = 60
_TOKEN_SECONDS = 30
# A clone token, and the one in a private file's `download_url`.
_CREDENTIALS = re.compile(rb'("temp_clone_token":\s*"|"download_url":\s*"[^"?]*(?=\?))[^"]*')
_REPO = "fragment repo on Repository { nameWithOwner databaseId visibility } "
ASK_REPO = (
    _REPO
    + """query($owner: String!, $name: String!) {
  found: repository(owner: $owner, name: $name) { ...repo }
}"""
)
ASK_NODE = (
    _REPO
    + """query($id: ID!) {
  found: node(id: $id) {
    __typename
    ...repo
    ... on RepositoryNode { repository { ...repo } }
    ... on PullRequestReviewThread { repository { ...repo } }
    ... on Comment { body }
    ... on PullRequest { headRefName headRepository { ...repo } }
  }
}"""
)


class Answer(msgspec.Struct, frozen=True):
    status: int
    headers: list[tuple[str, str]]
    body: Iterator[bytes]


class GitHub:
    def __init__(self, site: Site, variables: Mapping[str, str]) -> None:
        self._site, self._variables = site, variables
        # Briefly, so that a new login, or a repo that is made private, takes effect.
        self._tokens: Recent[str] = Recent(seconds=60)
        self._repos: Recent[Repo | None] = Recent(seconds=60)

    @contextmanager
    def send(
        self, method: str, target: str, headers: Mapping[str, str], body: bytes, check: Check
    ) -> Iterator[Answer]:
        """Follows redirects: within the API each is checked, and elsewhere it has no token."""
        host = self._site.api_host
        for _ in range(_MAX_REDIRECTS):
            is_api = self._site.is_api(host, target)
            login = {}
            if is_api:
                target, body = check(method, target, body)
                login["Authorization"] = f"token {self._tokens.get('', self._ask_gh)}"
            with closing(_connect(host)) as connection:
                connection.request(method, target, body or None, {**headers, **login})
                response = connection.getresponse()
                location = response.getheader("Location")
                if not (location and response.status in (301, 302, 303, 307, 308)):
                    chunks = _without_credentials(response) if is_api else _chunks(response)
                    yield Answer(response.status, response.getheaders(), chunks)
                    return
            url = urlsplit(urljoin(f"https://{host}{target}", location))
            host, target = url.netloc, url.path + (f"?{url.query}" if url.query else "")
            is_reading = method in ("GET", "HEAD")
            is_repeat = response.status >= 307 and self._site.is_api(host, target)
            if url.scheme != "https" or not (is_reading or is_repeat):
                break
        raise CrewError(f"{self._site.host} redirects the request in a way that is not followed")

    def repo(self, name: str) -> Repo | None:
        owner, _, short = name.partition("/")
        return self._repos.get(
            name, lambda: _shaped(self._find(ASK_REPO, owner=owner, name=short), Repo)
        )

    def node(self, node_id: str) -> Node | None:
        found = self._find(ASK_NODE, id=node_id)
        if found and found.get("__typename") == "Repository":
            found = found | {"repository": found}
        return _shaped(found, Node)

    def resource(self, path: str) -> dict[str, Any] | None:
        return self._ask("GET", self._site.rest + path, b"")

    def _find(self, query: str, **variables: str) -> dict[str, Any] | None:
        body = msgspec.json.encode({"query": query, "variables": variables})
        answer = self._ask("POST", self._site.graphql, body) or {}
        if not answer.get("data"):  # such as at a rate limit, which is no reason to say "not yours"
            raise CrewError(f"{self._site.host} answered {answer.get('errors')}")
        return _shaped(answer["data"].get("found"), dict)

    def _ask(self, method: str, target: str, body: bytes) -> dict[str, Any] | None:
        headers = {"User-Agent": "groundcrew", "Content-Type": "application/json"}
        with self.send(method, target, headers, body, _unchecked) as answer:
            found = files.decode_json(b"".join(answer.body), dict) or {}
        if answer.status not in (200, 404):
            raise CrewError(
                f"{self._site.host} answered {answer.status} {found.get('message', '')}"
            )
        return found if answer.status == 200 else None

    def _ask_gh(self) -> str:
        """The user's own gh knows where the token is: in a variable, a file or a keyring."""
        host = self._site.host
        argv = ["gh", "auth", "token", "--hostname", host]
        if not process.find_program("gh"):
            raise CrewError("gh is not on the PATH that crew was started with")
        quiet = {**os.environ, **self._variables, "GH_NO_UPDATE_NOTIFIER": "1", "GH_TELEMETRY": "0"}
        asked = process.run(argv, cwd=Path("/"), env=quiet, timeout=_TOKEN_SECONDS)
        if not (asked.ok and re.fullmatch(rb"[!-~]+", token := asked.stdout.strip())):
            raise CrewError(
                f"the user's gh has no token for {host}. The user must run `gh auth login "
                f"--hostname {host}` outside the sandbox"
            )
        return token.decode()


def _unchecked(_method: str, target: str, body: bytes) -> tuple[str, bytes]:
    return target, body


def _shaped(value: object, shape: type[T]) -> T | None:
    try:
        return msgspec.convert(value, shape)
    except msgspec.ValidationError:
        return None


def _connect(host: str) -> http.client.HTTPConnection:
    """By the same way out as the sandbox's proxy takes."""
    named = hosts.parse(host)
    if named is None or named.is_loopback or hosts.is_local(named.host):
        raise CrewError(f"{host} is not a host that a request is sent to")
    address = hosts.Address(named.host, named.port or 443)
    upstream = outbound.upstream_for(address, tunnel=True)
    with upstream.tunnel(address) if upstream else outbound.connect(address) as plain:
        plain.settimeout(_SECONDS)
        connection = http.client.HTTPSConnection(address.host, address.port, context=_tls())
        connection.sock = _tls().wrap_socket(plain, server_hostname=address.host)
    return connection


@cache
def _tls() -> ssl.SSLContext:
    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def _chunks(response: http.client.HTTPResponse) -> Iterator[bytes]:
    yield from iter(lambda: response.read(1 << 16), b"")
    if response.length:
        raise http.client.IncompleteRead(b"", response.length)


def _without_credentials(response: http.client.HTTPResponse) -> Iterator[bytes]:
    body = bytearray()
    for chunk in _chunks(response):
        body += chunk
        if len(body) > MAX_ANSWER_BYTES:
            raise CrewError(f"the answer passes the limit of {MAX_ANSWER_BYTES:,} bytes")
    is_json = re.match(rb"\s*[{\[]", body)  # a diff must stay as it is
    return iter([_CREDENTIALS.sub(rb"\1", body) if is_json else bytes(body)])
