"""Claude Code's transcripts: `SESSION.jsonl`, with its subagents' in `SESSION/subagents/`."""

from collections.abc import Iterator
from typing import Any

import msgspec

from groundcrew.agents.transcripts import model
from groundcrew.agents.transcripts.model import Count, Entry, Figures, Opening, Tokens, Usage
from groundcrew.foundation.files import decode_json


class _Usage(msgspec.Struct):
    input_tokens: Count
    output_tokens: Count
    cache_read_input_tokens: Count | None = None
    cache_creation_input_tokens: Count | None = None


class _Reply(msgspec.Struct):
    id: str = ""
    usage: _Usage | None = None


class _ModelUsage(msgspec.Struct, rename="camel"):
    input_tokens: Count
    output_tokens: Count
    cache_read_input_tokens: Count = 0
    cache_creation_input_tokens: Count = 0


class _Line(msgspec.Struct, rename="camel"):
    type: str
    timestamp: str = ""
    cwd: str = ""
    is_api_error_message: bool = False


class _Counted(_Line):
    message: _Reply | None = None
    model_usage: dict[str, _ModelUsage] = {}
    cost: model.Dollars | None = msgspec.field(name="totalCostUSD", default=None)
    has_unknown_model_cost: bool = False


class _Block(msgspec.Struct):
    type: str
    text: str = ""
    name: str = ""
    input: Any = None
    content: "str | list[_Block]" = ""


class _Message(msgspec.Struct):
    content: str | list[_Block]


class _Spoken(_Line, kw_only=True):
    message: _Message
    is_meta: bool = False
    is_sidechain: bool = False


def opening(line: bytes) -> Opening | None:
    found = decode_json(line, _Line)
    return Opening(found.timestamp, found.cwd) if found and found.cwd else None


def figures(line: bytes) -> Figures | None:
    if (found := decode_json(line, _Counted)) is None:
        return None
    if found.type == "cost-state":  # written as it exits, with requests that have no line
        tokens = sum(map(_tokens, found.model_usage.values()), model.NO_TOKENS)
        return Figures(so_far=Usage(tokens, None if found.has_unknown_model_cost else found.cost))
    reply = found.message
    if found.type == "assistant" and reply and reply.usage and not found.is_api_error_message:
        return Figures(found.timestamp, reply.id, _tokens(reply.usage))
    return Figures(found.timestamp)


def entries(line: bytes) -> Iterator[Entry]:
    found = decode_json(line, _Spoken)
    if not found or found.type not in ("user", "assistant") or found.is_meta or found.is_sidechain:
        return
    ts = found.timestamp
    for block in _blocks(found.message.content):
        if block.type == "tool_use":
            text = model.arguments_as_text(block.input)
            yield Entry(ts=ts, kind="call", tool=block.name, text=text)
        elif block.type == "tool_result":
            text = "\n".join(part.text or f"[{part.type}]" for part in _blocks(block.content))
            yield Entry(ts=ts, kind="result", text=text)
        elif block.text and found.is_api_error_message:
            yield Entry(ts=ts, kind="error", text=block.text)
        elif block.text:
            yield Entry(ts=ts, kind="user" if found.type == "user" else "agent", text=block.text)


def _blocks(content: str | list[_Block]) -> list[_Block]:
    if isinstance(content, str):
        return [_Block("text", content)] if content else []
    return content


def _tokens(usage: _Usage | _ModelUsage) -> Tokens:
    read, written = usage.cache_read_input_tokens, usage.cache_creation_input_tokens
    return Tokens(usage.input_tokens, usage.output_tokens, read or 0, written or 0)
