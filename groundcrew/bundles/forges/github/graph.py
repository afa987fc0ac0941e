"""GitHub's GraphQL API, asked for many things in one request."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Generic, TypeVar

import msgspec

from ...github.connection import wait_for_allowance
from ...kit import http
from ...kit.protocol import SourceError
from .selections import FRAGMENTS

T = TypeVar("T")

_NULL = msgspec.Raw(b"null")


class Found(msgspec.Struct, Generic[T]):
    """With a `problem`, any part of the `value` may be missing."""

    value: T | None
    problem: str | None


class _Fault(msgspec.Struct):
    message: str
    type: str = ""
    path: list[str | int] | None = None


class _Answer(msgspec.Struct):
    data: dict[str, msgspec.Raw] | None = None
    errors: list[_Fault] = []


class _Viewer(msgspec.Struct):
    login: str


class _TooMuch(SourceError):
    """GitHub gave up on a request, as it does after ten seconds."""


class Graph:
    def __init__(self, client: http.Client) -> None:
        self._client = client
        self._url = re.sub(r"/v3$", "", client.url) + "/graphql"
        self._account: str | None = None

    @property
    def account(self) -> str:
        """Every query asks for it, so it seldom costs a request."""
        if self._account is None:
            self._query([], retry=True)
        if self._account is None:
            raise SourceError("GitHub does not say whose GITHUB_TOKEN is; use a personal one")
        return self._account

    def ask(self, selections: Sequence[str], shape: type[T], *, at_once: int) -> list[Found[T]]:
        """The answer to each. One request follows another, as GitHub asks of its clients."""
        found: list[Found[T]] = []
        while batch := selections[len(found) : len(found) + at_once]:
            try:
                answer = self._query(batch, retry=len(batch) == 1)
            except _TooMuch:
                if len(batch) == 1:
                    raise
                at_once = len(batch) // 2
            else:
                found += self._sort_out(answer, len(batch), shape)
        return found

    def change(self, mutation: str, values: Mapping[str, str], shape: type[T]) -> T:
        body = {"query": mutation, "variables": values}
        answer = self._read(self._client.send("POST", self._url, body, repeatable=False))
        [found] = self._sort_out(answer, 1, shape)
        if found.value is None or found.problem:
            raise SourceError(found.problem or "GitHub answered with nothing")
        return found.value

    def _query(self, selections: Sequence[str], *, retry: bool) -> _Answer:
        text = "\n".join(f"n{index}: {selection}" for index, selection in enumerate(selections))
        body = {"query": _with_fragments(f"query {{ viewer {{ login }}\n{text} }}")}
        response = self._client.send("POST", self._url, body, repeatable=True, retry_5xx=retry)
        answer = self._read(response)
        if viewer := msgspec.json.decode(_part(answer, "viewer"), type=_Viewer | None):
            self._account = viewer.login
        return answer

    def _read(self, response: http.Response) -> _Answer:
        if response.status in (502, 504):
            raise _TooMuch(f"GitHub answered {response.status}: it is down, or too slow")
        answer = self._client.decode(self._client.checked(response), _Answer)
        if (wait := wait_for_allowance(response)) is not None:
            self._client.pause(wait)
        for fault in answer.errors:
            said = f"GitHub answered: {self._client.quote(fault.message)}"
            if fault.type == "RESOURCE_LIMITS_EXCEEDED" or (
                not fault.path and "timeout" in fault.message
            ):
                raise _TooMuch(said)
            if not fault.path:
                raise SourceError(said)
        return answer

    def _sort_out(self, answer: _Answer, count: int, shape: type[T]) -> list[Found[T]]:
        problems: dict[object, str | None] = defaultdict(lambda: None)
        for fault in reversed(answer.errors):
            problems[(fault.path or [""])[0]] = self._explain(fault)
        decoder = msgspec.json.Decoder(shape | None)
        found: list[Found[T]] = []
        for alias in (f"n{index}" for index in range(count)):
            try:
                found.append(Found(decoder.decode(_part(answer, alias)), problems[alias]))
            except msgspec.ValidationError as error:
                found.append(Found(None, problems[alias] or f"GitHub's answer is odd: {error}"))
        return found

    def _explain(self, fault: _Fault) -> str:
        said, path = self._client.quote(fault.message), fault.path or []
        if fault.type == "FORBIDDEN" and "statusCheckRollup" in path:
            return f"GITHUB_TOKEN may not read checks ({said}); use a classic token"
        if fault.type == "NOT_FOUND" and len(path) == 1:
            return f"{said} It is gone, or GITHUB_TOKEN has no access to it."
        return said


def _part(answer: _Answer, name: str) -> msgspec.Raw:
    return (answer.data or {}).get(name, _NULL)


def _with_fragments(document: str) -> str:
    """GitHub refuses a document that has one which it does not use."""
    for name, definition in FRAGMENTS.items():
        if re.search(rf"\.\.\.{name} ", document):
            document += f"\nfragment {name} on {definition}"
    return document
