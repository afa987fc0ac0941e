"""What the stand-ins share: one model of an issue, a loopback server, and things that go wrong."""

import json
import ssl
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from itertools import count
from typing import Any, ClassVar, Literal, Self, TypeVar
from urllib.parse import parse_qsl, urlsplit

Json = Any
T = TypeVar("T")
Fault = Literal["rate limit", "secondary rate limit", "spam limit", "outage", "lost answer"]
Quirk = Literal["a retired API version", "issues turned off", "a scoped token"]

TOKEN = "s3cret-token-of-the-stand-in"
PRIORITIES = ("urgent", "high", "medium", "low")
#: The one author who is no member of the project.
STRANGER = "stranger"
#: A member who keeps that private, so that GitHub shows their comments as an outsider's.
PRIVATE_MEMBER = "quiet"


def token_of(account: str) -> str:
    return TOKEN if account == "me" else f"{TOKEN}.{account}"


@dataclass
class Posted:
    id: int
    body: Json
    author: str = "me"

    @property
    def text(self) -> str:
        return self.body if isinstance(self.body, str) else json.dumps(self.body)

    @property
    def created(self) -> datetime:
        return datetime(2030, 1, 1, tzinfo=UTC) + timedelta(milliseconds=self.id)

    @property
    def is_claim(self) -> bool:
        return "crew: claimed" in self.text[:150]


@dataclass
class Issue:
    number: int
    title: str = "A task"
    description: str = ""
    labels: list[str] = field(default_factory=lambda: ["agent-scripted"])
    state: str = "Todo"
    assignee: str = "me"
    priority: str = ""
    blockers: list[int] = field(default_factory=list)
    comments: list[Posted] = field(default_factory=list)
    #: Fields of the vendor's own, laid over what the stand-in would send.
    extra: dict[str, Json] = field(default_factory=dict)


@dataclass
class Request:
    method: str
    path: str
    query: dict[str, str]
    headers: dict[str, str]
    body: Json
    client_port: int


@dataclass
class Reply:
    body: Json = None
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)


class StandIn(ABC):
    kind: ClassVar[str]
    secret: ClassVar[str]
    workflow: ClassVar[Sequence[str]] = ("Backlog", "Todo", "In Progress", "In Review", "Done")

    def __init__(self, tls: ssl.SSLContext | None = None) -> None:
        self.issues: dict[int, Issue] = {}
        self.states = list(self.workflow)
        self.page_limit = 100
        self.limited_for = 600
        #: What has changed at the vendor, or is special about the account: see each stand-in.
        self.quirks: set[Quirk] = set()
        #: Each strikes once, in order: at the next request, or a lost answer at the next post.
        self.faults: list[Fault] = []
        #: How many of the next reads of comments do not show an issue's latest one yet.
        self.lagging_reads = 0
        #: Called with each request before it is served, to hold it up or to do harm meanwhile.
        self.on_request: Callable[[Request], None] = lambda request: None
        #: Whose request is being answered.
        self.account = "me"
        self._comment_ids = count(1)
        self.exchanges: list[tuple[Request, Reply]] = []
        self._lock = threading.Lock()
        self._server = Server(self.exchange, tls)
        self.url = self._server.url

    @abstractmethod
    def settings(self) -> dict[str, str]:
        """The variables that point a bundle here, but for the secret."""

    @abstractmethod
    def task_id(self, number: int) -> str: ...

    @abstractmethod
    def answer(self, request: Request) -> Reply: ...

    @abstractmethod
    def rate_limited(self) -> Reply: ...

    def add(self, comments: Sequence[Json] = (), **fields: Any) -> Issue:
        issue = Issue(max(self.issues, default=0) + 1, **fields)
        self.issues[issue.number] = issue
        for body in comments:
            self.post(issue, body, "me")
        return issue

    def post(self, issue: Issue, body: Json, author: str) -> Posted:
        issue.comments.append(Posted(next(self._comment_ids), body, author))
        return issue.comments[-1]

    def comments(self, number: int) -> list[str]:
        """All but the claims."""
        return [it.text for it in self.issues[number].comments if not it.is_claim]

    def claims(self, number: int) -> list[str]:
        return [it.text for it in self.issues[number].comments if it.is_claim]

    def shown_comments(self, issue: Issue) -> list[Posted]:
        if not self.lagging_reads:
            return issue.comments
        self.lagging_reads -= 1
        return issue.comments[:-1]

    def delete_comment(self, comment_id: str) -> bool:
        for issue in self.issues.values():
            for comment in issue.comments:
                if str(comment.id) == comment_id and comment.author == self.account:
                    issue.comments.remove(comment)
                    return True
        return False

    def log_in(self, token: str) -> bool:
        self.account = token.partition(".")[2] or "me"
        return token == token_of(self.account)

    def page(self, items: Sequence[T], start: int, size: int) -> tuple[Sequence[T], int | None]:
        """One page, and where the next one starts."""
        end = start + min(size, self.page_limit)
        return items[start:end], end if end < len(items) else None

    def exchange(self, request: Request) -> Reply:
        self.on_request(request)
        with self._lock:
            fault = self.faults[0] if self.faults else None
            if fault == "rate limit":
                reply = self.rate_limited()
            elif fault == "secondary rate limit":
                said = {"message": "You have exceeded a secondary rate limit."}
                when = {"Retry-After": str(self.limited_for)} if self.limited_for else {}
                reply = Reply(said, 403, when)
            elif fault == "spam limit":
                said = {"resource": "IssueComment", "message": "was submitted too quickly"}
                reply = Reply({"message": "Validation Failed", "errors": [said]}, 422)
            elif fault == "outage":
                reply = Reply(f"upstream failed on {request.headers}", 502)
            else:
                posted = self.written() if fault else 0
                reply = self.answer(request)
                if fault and self.written() > posted:
                    reply = Reply("gateway timeout", 504)
                else:
                    fault = None
            if fault:
                self.faults.pop(0)
            self.exchanges.append((request, reply))
            return reply

    def written(self) -> int:
        """How many things have been posted that must not be posted twice."""
        return sum(len(issue.comments) for issue in self.issues.values())

    def __enter__(self) -> Self:
        self._server.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._server.stop()


class _Handler(BaseHTTPRequestHandler):
    server: "Server"
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def handle(self) -> None:
        with suppress(ConnectionError):  # its client was killed
            super().handle()

    def _serve(self) -> None:
        url = urlsplit(self.path)
        body = self._read_body()
        headers = {name.lower(): value for name, value in self.headers.items()}
        query = dict(parse_qsl(url.query))
        request = Request(
            self.command,
            url.path,
            query,
            headers,
            body if "x-git-" in headers.get("content-type", "") else json.loads(body or "null"),
            self.client_address[1],
        )
        reply = self.server.exchange(request)
        data = b"" if reply.body is None else reply.body
        if not isinstance(data, bytes):
            data = json.dumps(data).encode()
        self.send_response(reply.status)
        usual = {"Content-Type": "application/json", "Content-Length": str(len(data))}
        for name, value in (usual | reply.headers).items():
            self.send_header(name, value)
        if self.close_connection:
            self.send_header("Connection", "close")
        self.end_headers()
        self.wfile.write(data)

    def _read_body(self) -> bytes:
        if self.headers.get("Transfer-Encoding") != "chunked":
            return self.rfile.read(int(self.headers.get("Content-Length", 0)))
        chunks = []
        while size := int(self.rfile.readline(), 16):
            chunks.append(self.rfile.read(size + 2)[:size])
        self.rfile.readline()
        return b"".join(chunks)

    do_GET = do_POST = do_PATCH = do_DELETE = _serve  # noqa: N815

    def log_message(self, format: str, *args: object) -> None:
        """`exchanges` is the log."""


class Server(ThreadingHTTPServer):
    def __init__(
        self, exchange: Callable[[Request], Reply], tls: ssl.SSLContext | None = None
    ) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.exchange = exchange
        if tls:
            self.socket = tls.wrap_socket(self.socket, server_side=True)
        self.url = f"{'https' if tls else 'http'}://127.0.0.1:{self.server_port}"

    def start(self) -> None:
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()

    def stop(self) -> None:
        self.shutdown()
        self.server_close()
