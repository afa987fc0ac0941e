"""Claude Code: one process for the session, and one line of JSON a turn."""

import json

from ..child_process import PipedChild
from ..config import ClaudeSettings
from ..errors import Breakdown
from ..run_context import RunContext
from ..turns import Call, Turn, Usage
from ..values import as_data
from .events import CliEvent, EventReader, content_value

ARGUMENTS = ["-p", "--verbose", "--input-format", "stream-json", "--output-format", "stream-json"]
INPUT_COUNTS = ("input_tokens", "cache_creation_input_tokens", "cache_read_input_tokens")


class Claude:
    def __init__(self, context: RunContext, settings: ClaudeSettings) -> None:
        self._timeout = settings.timeout
        self._child = PipedChild(context, settings.command, ARGUMENTS)
        self._events = EventReader(self._child)
        self._calls: dict[str, Call] = {}
        self._cost_so_far = 0.0

    def take(self, turn: Turn) -> None:
        message = {"type": "user", "message": {"role": "user", "content": turn.said}}
        self._child.send(json.dumps(message) + "\n")
        for event in self._events.read(self._timeout):
            with self._events.understanding(event.get("type")):
                if event.get("type") == "result":
                    return self._finish(turn, event)
                if event.get("type") in ("assistant", "user"):
                    self._note_calls(turn, event["message"]["content"])
        return None

    def close(self, grace_seconds: float) -> None:
        self._child.stop(grace_seconds)

    def _note_calls(self, turn: Turn, content: str | list[CliEvent]) -> None:
        for block in [] if isinstance(content, str) else content:
            if block["type"] == "tool_use":
                self._calls[block["id"]] = Call(block["name"], block["input"])
                turn.calls.append(self._calls[block["id"]])
            elif block["type"] == "tool_result" and block["tool_use_id"] in self._calls:
                call = self._calls[block["tool_use_id"]]
                output = content_value(block.get("content", ""))
                if block.get("is_error"):
                    call.raised(output)
                else:  # a file that Bash printed may say `"ok": false` and mean nothing by it
                    call.returned(as_data(output) if call.tool.startswith("mcp__") else output)

    def _finish(self, turn: Turn, result: CliEvent) -> None:
        if usage := result.get("usage"):
            counts = [usage[name] for name in INPUT_COUNTS if usage.get(name) is not None]
            turn.usage = Usage(sum(counts) if counts else None, usage.get("output_tokens"))
        if (cost := result.get("total_cost_usd")) is not None:
            turn.usage.cost_usd = round(cost - self._cost_so_far, 8)
            self._cost_so_far = cost
        if result.get("is_error"):  # an API error comes with the subtype "success"
            reason = result.get("result") or result.get("errors") or result.get("subtype")
            raise Breakdown(f"reported an error: {reason}")
        turn.answer = result.get("result") or ""
