"""The wire formats: how a request holds its history, and how a step is streamed back."""

import json
import uuid
from collections.abc import Iterator
from typing import Any

from .script import Entry, Step, ToolCall

Json = dict[str, Any]

INPUT_TOKENS = 100
OUTPUT_TOKENS = 10


class Messages:
    """`POST /v1/messages`, which claude and opencode use."""

    name = "messages"

    def is_turn(self, request: Json) -> bool:
        return bool(request.get("tools"))

    def history(self, request: Json) -> Iterator[Entry]:
        for message in request["messages"]:
            for block in _blocks(message["content"]):
                if block["type"] == "tool_use":
                    yield Entry("call", json.dumps(block["input"]))
                elif block["type"] == "tool_result":
                    yield Entry("result", _text(block.get("content", "")))
                elif "text" in block and message["role"] in ("user", "assistant"):
                    yield Entry(message["role"], block["text"])

    def events(self, request: Json, step: Step) -> Iterator[Json]:
        block: Json
        if step.say is not None:
            block = {"type": "text", "text": ""}
            delta = {"type": "text_delta", "text": step.say}
        else:
            call = _question("AskUserQuestion", step, multiSelect=False) or step.call
            call = call or ToolCall(self._shell(request), {"command": step.run})
            block = {"type": "tool_use", "id": _new_id("toolu"), "name": call.tool, "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(call.input)}
        message: Json = {
            "id": _new_id("msg"),
            "type": "message",
            "role": "assistant",
            "model": request.get("model"),
            "content": [],
            "usage": {"input_tokens": INPUT_TOKENS, "output_tokens": 0},
        }
        yield {"type": "message_start", "message": message}
        yield {"type": "content_block_start", "index": 0, "content_block": block}
        yield {"type": "content_block_delta", "index": 0, "delta": delta}
        yield {"type": "content_block_stop", "index": 0}
        yield {
            "type": "message_delta",
            "delta": {"stop_reason": "tool_use" if step.say is None else "end_turn"},
            "usage": {"output_tokens": OUTPUT_TOKENS},
        }
        yield {"type": "message_stop"}

    def _shell(self, request: Json) -> str:
        offered = {tool.get("name") for tool in request.get("tools", [])}
        return "bash" if "bash" in offered else "Bash"


class Responses:
    """`POST /v1/responses`, which codex uses."""

    name = "responses"

    def is_turn(self, request: Json) -> bool:
        # A title is asked for as structured output.
        return "format" not in request.get("text", {})

    def history(self, request: Json) -> Iterator[Entry]:
        for item in request["input"]:
            kind = item.get("type", "message")
            if kind == "function_call":
                yield Entry("call", item["arguments"])
            elif kind == "function_call_output":
                yield Entry("result", _text(item["output"]))
            elif kind == "message" and item["role"] in ("user", "assistant"):
                yield Entry(item["role"], _text(item["content"]))

    def events(self, request: Json, step: Step) -> Iterator[Json]:
        item: Json
        if step.say is not None:
            content = [{"type": "output_text", "text": step.say}]
            item = {"type": "message", "id": _new_id("msg"), "role": "assistant"}
            item["content"] = content
        else:
            call = _question("request_user_input", step, id="question") or step.call
            call = call or ToolCall("exec_command", {"cmd": step.run, "yield_time_ms": 30_000})
            namespace, _, name = call.tool.rpartition(".")
            item = {"type": "function_call", "call_id": _new_id("call"), "name": name}
            item["arguments"] = json.dumps(call.input)
            if namespace:
                item["namespace"] = namespace
        response = {"id": _new_id("resp")}
        usage = {
            "input_tokens": INPUT_TOKENS,
            "output_tokens": OUTPUT_TOKENS,
            "total_tokens": INPUT_TOKENS + OUTPUT_TOKENS,
        }
        yield {"type": "response.created", "response": response}
        yield {"type": "response.output_item.done", "item": item}
        yield {"type": "response.completed", "response": {**response, "usage": usage}}


class Contents:
    """`POST /v1beta/models/NAME:streamGenerateContent`, which gemini uses."""

    name = "contents"

    def is_turn(self, request: Json) -> bool:
        return bool(request.get("tools"))

    def history(self, request: Json) -> Iterator[Entry]:
        for content in request["contents"]:
            for part in content["parts"]:
                if "functionCall" in part:
                    yield Entry("call", json.dumps(part["functionCall"]["args"]))
                elif "functionResponse" in part:
                    yield Entry("result", json.dumps(part["functionResponse"]["response"]))
                elif "text" in part:
                    yield Entry("user" if content["role"] == "user" else "assistant", part["text"])

    def events(self, request: Json, step: Step) -> Iterator[Json]:
        call = _question("ask_user", step, type="choice") or step.call
        call = call or ToolCall("run_shell_command", {"command": step.run})
        part: Json = {"functionCall": {"name": call.tool, "args": call.input}}
        content = {"role": "model", "parts": [part if step.say is None else {"text": step.say}]}
        usage = {"promptTokenCount": INPUT_TOKENS, "candidatesTokenCount": OUTPUT_TOKENS}
        yield {"candidates": [{"content": content, "finishReason": "STOP"}], "usageMetadata": usage}


Api = Messages | Responses | Contents
_PATH_ENDS: dict[str, Api] = {
    "/v1/messages": Messages(),
    "/v1/responses": Responses(),
    "/codex/responses": Responses(),
    ":streamGenerateContent": Contents(),
    ":generateContent": Contents(),
}


def api_at(path: str) -> Api | None:
    return next((api for end, api in _PATH_ENDS.items() if path.endswith(end)), None)


def _question(tool: str, step: Step, **more: object) -> ToolCall | None:
    if step.ask is None:
        return None
    options = [{"label": answer, "description": f"Say {answer}"} for answer in ("Yes", "No")]
    question = {"question": step.ask, "header": "Question", "options": options, **more}
    return ToolCall(tool, {"questions": [question]})


def _blocks(content: str | list[Json]) -> list[Json]:
    return [{"type": "text", "text": content}] if isinstance(content, str) else content


def _text(content: str | list[Json]) -> str:
    return "\n".join(block["text"] for block in _blocks(content) if "text" in block)


def _new_id(prefix: str) -> str:
    return f"{prefix}_{uuid.uuid4().hex}"
