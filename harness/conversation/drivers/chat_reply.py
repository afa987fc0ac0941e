"""What a chat completion says, put together from a stream of chunks or read from one body."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

import msgspec

from ..errors import Breakdown
from ..turns import Usage
from ..values import as_text, field, parse_json
from .events import reported_usage


class ToolRequest(msgspec.Struct):
    id: str = ""
    name: str = ""
    arguments: str = ""


class Reply(msgspec.Struct):
    text: str
    requests: list[ToolRequest]
    finish_reason: str | None
    usage: Usage


class _Function(msgspec.Struct):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class _CallPart(msgspec.Struct):
    index: int | None = None
    id: str | None = None
    function: _Function | None = None


class _Message(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[_CallPart] | None = None


class _Choice(msgspec.Struct):
    index: int = 0
    message: _Message | None = None
    delta: _Message | None = None
    finish_reason: str | None = None


class _Chunk(msgspec.Struct):
    choices: list[_Choice] | None = None
    usage: Any = None
    error: Any = None


def read_whole(body: str) -> Reply:
    chunk = _chunk(body)
    if not (chunk.choices and chunk.choices[0].message):
        raise Breakdown("sent a reply that has no message in `choices`", body)
    for index, call in enumerate(chunk.choices[0].message.tool_calls or ()):
        call.index = index
    return _joined([chunk])


def read_stream(lines: Iterable[str]) -> Reply:
    """Half an answer could pass a check that the whole would fail, so a stream must end well."""
    chunks, is_done = [], False
    for data in _server_sent_data(lines):
        if is_done := data == "[DONE]":
            break
        chunks.append(_chunk(data))
    reply = _joined(chunks)
    if not (reply.finish_reason or (is_done and (reply.text or reply.requests))):
        raise Breakdown("ended its stream before the reply was finished", reply.text)
    return reply


def _server_sent_data(lines: Iterable[str]) -> Iterator[str]:
    parts: list[str] = []
    for line in itertools.chain(lines, ["\n"]):
        if line.startswith("data:"):
            parts.append(line.removeprefix("data:"))
        elif line == "\n":
            if data := "".join(parts).strip():
                yield data
            parts = []


def _chunk(text: str) -> _Chunk:
    try:
        chunk = msgspec.convert(parse_json(text), _Chunk)
    except (ValueError, RecursionError) as error:
        raise Breakdown(f"sent something that is no chat completion ({error})", text) from None
    if chunk.error:
        reason = field(chunk.error, "message") or chunk.error
        raise Breakdown(f"reported an error: {as_text(reason)}")
    return chunk


def _joined(chunks: Iterable[_Chunk]) -> Reply:
    reply = Reply("", [], None, Usage())
    texts: list[str] = []
    parts: list[_CallPart] = []
    for chunk in chunks:
        if chunk.usage:  # where every chunk has it, it is a running total
            reply.usage = reported_usage(chunk.usage, "prompt_tokens", "completion_tokens", "cost")
        for choice in chunk.choices or ():
            if choice.index == 0:
                message = choice.delta or choice.message or _Message()
                texts.append(message.content or message.refusal or "")
                parts += message.tool_calls or ()
                reply.finish_reason = choice.finish_reason or reply.finish_reason
    reply.text, reply.requests = "".join(texts), _requests(parts)
    return reply


def _requests(parts: Iterable[_CallPart]) -> list[ToolRequest]:
    """Parts of several calls may alternate. Some servers tell calls apart only by their ids."""
    requests: list[ToolRequest] = []
    latest: dict[int | None, ToolRequest] = {}
    for part in parts:
        request = latest.get(part.index)
        if request is None or (part.id and request.id and part.id != request.id):
            request = latest[part.index] = ToolRequest()
            requests.append(request)
        function = part.function or _Function()
        request.id = request.id or part.id or ""
        request.name = request.name or function.name or ""
        request.arguments += as_text(function.arguments or "")
    return requests
