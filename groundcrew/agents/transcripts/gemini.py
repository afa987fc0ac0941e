"""Gemini CLI's chats, in which a message is written again whenever it changes."""

from collections.abc import Iterator
from typing import Any

import msgspec

from groundcrew.agents.transcripts import model
from groundcrew.agents.transcripts.model import Count, Entry, Figures, Opening, Tokens
from groundcrew.foundation.files import decode_json


class _Header(msgspec.Struct, rename="camel"):
    project_hash: str
    start_time: str


class _Tokens(msgspec.Struct):
    # It includes the cached ones.
    input: Count
    output: Count
    cached: Count = 0
    thoughts: Count = 0
    tool: Count = 0


class _Response(msgspec.Struct):
    response: dict[str, Any] = {}


class _Part(msgspec.Struct, rename="camel"):
    text: str = ""
    function_response: _Response | None = None


class _Call(msgspec.Struct):
    id: str
    name: str
    args: Any = None


class _Message(msgspec.Struct, rename="camel"):
    id: str
    timestamp: str
    type: str
    content: str | list[_Part] = ""
    tokens: _Tokens | None = None
    tool_calls: list[_Call] = []


def opening(line: bytes) -> Opening | None:
    found = decode_json(line, _Header)
    return Opening(found.start_time, folder_sha256=found.project_hash) if found else None


def figures(line: bytes) -> Figures | None:
    found = decode_json(line, _Message)
    if not found or not (used := found.tokens):
        return None
    fresh = max(used.input - used.cached, 0) + used.tool
    return Figures(
        found.timestamp, found.id, Tokens(fresh, used.output + used.thoughts, used.cached, 0)
    )


def entries(line: bytes) -> Iterator[Entry]:
    if (found := decode_json(line, _Message)) is None:
        return
    ts = found.timestamp
    parts = [_Part(found.content)] if isinstance(found.content, str) else found.content
    for number, part in enumerate(parts):
        key = f"{found.id}/{number}"
        if part.function_response:
            response = part.function_response.response
            yield Entry(ts=ts, kind="result", text=str(response.get("output", response)), id=key)
        elif not part.text or part.text.startswith("<session_context>"):
            continue
        elif found.type == "error":
            yield Entry(ts=ts, kind="error", text=part.text, id=key)
        elif found.type in ("user", "gemini"):
            yield Entry(
                ts=ts, kind="user" if found.type == "user" else "agent", text=part.text, id=key
            )
    for call in found.tool_calls:
        text = model.arguments_as_text(call.args)
        yield Entry(ts=ts, kind="call", tool=call.name, text=text, id=call.id)
