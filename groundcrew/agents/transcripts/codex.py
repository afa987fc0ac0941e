"""Codex's rollouts: a file for each thread, a subagent's too. They state no cost."""

from collections.abc import Iterator
from typing import Any

import msgspec

from groundcrew.agents.transcripts import model
from groundcrew.agents.transcripts.model import Count, Entry, Figures, Opening, Tokens
from groundcrew.foundation.files import decode_json


class _Usage(msgspec.Struct):
    # It includes the two kinds of cached ones.
    input_tokens: Count
    output_tokens: Count
    cached_input_tokens: Count = 0
    cache_write_input_tokens: Count = 0


class _Facts(msgspec.Struct):
    cwd: str = ""
    response_id: str = ""
    usage: _Usage | None = None


class _Counted(msgspec.Struct):
    timestamp: str
    type: str
    payload: _Facts


class _Text(msgspec.Struct):
    text: str = ""


class _Item(msgspec.Struct):
    type: str
    content: list[_Text] = []


class _Error(msgspec.Struct):
    message: str


class _Event(msgspec.Struct):
    type: str
    item: _Item | None = None
    name: str = ""
    arguments: str = ""
    input: str = ""
    output: str | list[_Text] = ""
    error: _Error | None = None


class _Spoken(msgspec.Struct):
    timestamp: str
    payload: _Event


def opening(line: bytes) -> Opening | None:
    found = decode_json(line, _Counted)
    return Opening(found.timestamp, found.payload.cwd) if found and found.payload.cwd else None


def figures(line: bytes) -> Figures | None:
    found = decode_json(line, _Counted)
    if not found or found.type != "token_usage_record" or not (usage := found.payload.usage):
        return None
    read, written = usage.cached_input_tokens, usage.cache_write_input_tokens
    tokens = Tokens(max(usage.input_tokens - read - written, 0), usage.output_tokens, read, written)
    return Figures(found.timestamp, found.payload.response_id, tokens)


def entries(line: bytes) -> Iterator[Entry]:
    if (found := decode_json(line, _Spoken)) is None:
        return
    ts, event = found.timestamp, found.payload
    match event.type:
        # Unlike the messages that go to the model, these hold none of its own instructions.
        case "item_completed" if event.item and event.item.type == "UserMessage":
            yield Entry(ts=ts, kind="user", text=_joined(event.item.content))
        case "item_completed" if event.item and event.item.type == "AgentMessage":
            yield Entry(ts=ts, kind="agent", text=_joined(event.item.content))
        case "function_call":
            arguments = decode_json(event.arguments.encode(), dict[str, Any]) or event.arguments
            yield Entry(
                ts=ts, kind="call", tool=event.name, text=model.arguments_as_text(arguments)
            )
        case "custom_tool_call":
            yield Entry(ts=ts, kind="call", tool=event.name, text=event.input)
        case "function_call_output" | "custom_tool_call_output":
            yield Entry(ts=ts, kind="result", text=_without_preamble(_joined(event.output)))
        case "task_complete" if event.error:
            yield Entry(ts=ts, kind="error", text=event.error.message)


def _joined(content: str | list[_Text]) -> str:
    return content if isinstance(content, str) else "\n".join(part.text for part in content)


def _without_preamble(output: str) -> str:
    """Of its lines about a command, only one that says that it did not succeed is of interest."""
    preamble, found, rest = output.partition("\nOutput:\n")
    if not (found and preamble.startswith("Chunk ID:")):
        return output
    ending = [it for it in preamble.split("\n") if it.startswith("Process ")]
    return "\n".join([*(it for it in ending if not it.endswith(" code 0")), rest])
