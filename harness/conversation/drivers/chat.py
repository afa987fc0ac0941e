"""The `http` driver: a model behind a chat endpoint, with tools whose results crewspec supplies."""

import json
import secrets
import time
from typing import Any

from ..child_process import PipedChild, plain, tail
from ..config import HttpSettings, Tool
from ..errors import Breakdown
from ..run_context import RunContext
from ..turns import Call, Turn, Usage
from ..values import as_data, as_text
from .chat_endpoint import ChatEndpoint
from .chat_reply import Reply, ToolRequest

Message = dict[str, Any]


class Chat:
    def __init__(self, context: RunContext, settings: HttpSettings) -> None:
        self._context, self._settings = context, settings
        self._endpoint = ChatEndpoint(context, settings)
        self._messages: list[Message] = []
        if settings.system:
            self._messages.append({"role": "system", "content": settings.system})

    def take(self, turn: Turn) -> None:
        deadline = time.monotonic() + self._settings.timeout
        self._messages.append({"role": "user", "content": turn.said})
        usages: list[Usage] = []
        for _ in range(self._settings.max_requests):
            reply = self._endpoint.ask(self._body(), deadline)
            usages.append(reply.usage)
            turn.usage = Usage.whole(usages)
            _refuse_if_cut_off(reply)
            self._messages.append(_as_message(reply))
            if not reply.requests:
                turn.answer = reply.text.strip()
                return
            calls = [Call(each.name, as_data(each.arguments or {})) for each in reply.requests]
            turn.calls += calls
            for request, call in zip(reply.requests, calls, strict=True):
                result = self._make(call)
                self._messages.append(
                    {"role": "tool", "tool_call_id": request.id, "content": result}
                )
        limit = self._settings.max_requests
        raise Breakdown(f"was still calling tools after {limit} requests; see `max-requests`")

    def close(self, grace_seconds: float) -> None:
        """The endpoint keeps nothing of a session."""

    def _body(self) -> dict[str, Any]:
        settings = self._settings
        body: dict[str, Any] = {"stream": settings.stream}
        if settings.model:
            body["model"] = settings.model
        if settings.stream:
            body["stream_options"] = {"include_usage": True}
        if settings.tools:
            body["tools"] = [_offer(name, tool) for name, tool in settings.tools.items()]
        body |= settings.parameters
        if self._messages[-1]["role"] == "tool" and not _leaves_a_choice(body.get("tool_choice")):
            del body["tool_choice"]  # a model that must always call could never answer
        given = {key: value for key, value in body.items() if value is not None}
        return given | {"messages": self._messages}

    def _make(self, call: Call) -> str:
        """Returns what the model is told. It hears of its own mistakes, and may try again."""
        tool = self._settings.tools.get(call.tool)
        if tool is None:
            return _failed(call, f'there is no tool named "{call.tool}"')
        if not isinstance(call.input, dict):
            return _failed(call, "the arguments are not a JSON object")
        if tool.command is None:
            call.returned(as_data(tool.result))
            return as_text(tool.result)
        # The model wrote the arguments, so they are the command's input and never its text.
        child = PipedChild(self._context, self._settings.shell, [tool.command])
        child.send(json.dumps(call.input, ensure_ascii=False) + "\n")
        child.end_input()
        try:
            awaited = f'the end of the tool "{call.tool}"'
            output = plain("".join(child.output(self._settings.timeout, awaited))).strip()
            if code := child.exit_code():
                return _failed(call, child.last_output or f"exited with {code}")
        finally:
            child.stop()
        call.returned(as_data(output))
        return output


def _leaves_a_choice(tool_choice: Any) -> bool:
    return tool_choice in (None, "auto", "none")


def _failed(call: Call, reason: str) -> str:
    call.raised(reason)
    return f"Error: {reason}"


def _offer(name: str, tool: Tool) -> dict[str, Any]:
    function = {"name": name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def _as_message(reply: Reply) -> Message:
    message: Message = {"role": "assistant", "content": reply.text}
    if reply.requests:
        message["tool_calls"] = [_as_tool_call(request) for request in reply.requests]
    return message


def _as_tool_call(request: ToolRequest) -> dict[str, Any]:
    request.id = request.id or f"call_{secrets.token_hex(6)}"
    # Servers refuse a history whose arguments are not JSON, though their own model wrote them.
    is_object = isinstance(as_data(request.arguments), dict)
    function = {"name": request.name, "arguments": request.arguments if is_object else "{}"}
    return {"id": request.id, "type": "function", "function": function}


def _refuse_if_cut_off(reply: Reply) -> None:
    """Part of an answer is what a user would get at that limit, but part of a call is nothing."""
    reason = reply.finish_reason
    if reason in ("content_filter", "error"):
        raise Breakdown(f'had its answer cut off, for the reason "{reason}"', tail(reply.text))
    if reason == "length" and (reply.requests or not reply.text.strip()):
        raise Breakdown("ran out of tokens before it answered; raise the limit in `parameters`")
