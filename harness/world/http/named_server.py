"""A server as its scenario sees it: telling it what to answer, and checking what it was asked."""

from collections.abc import Callable

from ..host import Host
from ..polling import Mismatch
from ..subject import Subject
from .messages import Message
from .script import Answer, is_request, read_answer
from .server import LoopbackServer


class NamedServer:
    def __init__(
        self, host: Host, name: str, server: LoopbackServer, require_a_run: Callable[[str], None]
    ) -> None:
        self._host, self._name, self._server = host, name, server
        self._require_a_run = require_a_run
        self._request = f'the request to "{name}"'

    def answer(self, pattern: str, status: int, body: str) -> None:
        self._add(pattern, Answer(status, Message(str(status), body=self._host.expand(body))))

    def answer_as_written(self, pattern: str, text: str) -> None:
        self._add(pattern, read_answer(self._host.expand(text)))

    def latest(self) -> Message:
        received = self._server.received
        return self._host.expect.eventually(f'a request to "{self._name}"', lambda: received)[-1]

    def body(self) -> Subject:
        return Subject(self._host, self._request, lambda: self.latest().body)

    def header(self, header: str) -> Subject:
        return Subject(
            self._host,
            f'the header "{header}" of {self._request}',
            lambda: self.latest().header(header),
            instead=lambda: str(self.latest()),
        )

    def log(self) -> Subject:
        name = f'the request log of "{self._name}"'
        if not self._server.received:
            self._require_a_run(f"what is in {name}")
        return Subject(self._host, name, self._titles)

    def require(self, pattern: str, count: int | None) -> None:
        """That many such requests, or else at least one."""
        self._host.refuse_unknown_names(pattern := self._host.expand(pattern))
        claim = f'{"a" if count is None else count} request(s) {pattern} to "{self._name}"'

        def counted() -> int:
            return sum(is_request(pattern, request) for request in self._server.received)

        def is_enough(seen: int) -> bool:
            return seen >= (1 if count is None else count)

        if count == 0 and not self._server.received:
            self._require_a_run(claim)
        self._host.expect.eventually(
            claim, counted, is_enough, show=lambda _: self._titles() or None
        )
        if count is not None and counted() > count:
            raise Mismatch(claim, self._titles())

    def _add(self, pattern: str, answer: Answer) -> None:
        if not self._server.script.patterns:
            self._host.story.at_the_end(self._require_all_foreseen)
        self._server.script.add(self._host.expand(pattern), answer)

    def _require_all_foreseen(self) -> None:
        if unforeseen := self._server.unforeseen:
            scripted = ", ".join(self._server.script.patterns)
            expected = f'no requests to "{self._name}" but those that it answers: {scripted}'
            raise Mismatch(expected, str(unforeseen[0]))

    def _titles(self) -> str:
        return "".join(f"{request.title}\n" for request in self._server.received)
