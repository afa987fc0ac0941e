"""Codex: one process a turn, each resuming the thread that the first began."""

import os

from ..child_process import PipedChild
from ..config import CodexSettings
from ..errors import Breakdown
from ..run_context import RunContext
from ..turns import Call, Turn, Usage
from ..values import as_data
from .events import CliEvent, EventReader, content_value

NOT_CALLS = {"agent_message", "reasoning", "error", "todo_list"}
SAVE_SECONDS = 10


class Codex:
    def __init__(self, context: RunContext, settings: CodexSettings) -> None:
        self._context, self._settings = context, settings
        self._thread: str | None = None
        self._tokens_so_far = (0, 0)

    def take(self, turn: Turn) -> None:
        child = PipedChild(self._context, self._settings.command, self._arguments())
        child.send(turn.said)
        child.end_input()
        events = EventReader(child)
        calls: dict[str, Call] = {}
        grace_seconds = 0
        try:
            for event in events.read(self._settings.timeout):
                with events.understanding(event.get("type")):
                    if self._note(turn, event, calls):
                        grace_seconds = SAVE_SECONDS  # the next turn reads what this one saves
                        return
        finally:
            child.stop(grace_seconds)

    def close(self, grace_seconds: float) -> None:
        """No process outlives its turn."""

    def _arguments(self) -> list[str]:
        arguments = ["exec", "--json", "--skip-git-repo-check"]
        if self._context.environment.get("PATH") != os.environ.get("PATH"):
            # A login shell would reset it.
            arguments = ["-c", "allow_login_shell=false", *arguments]
        if self._thread:
            arguments += ["resume", self._thread]
        return [*arguments, "-"]

    def _note(self, turn: Turn, event: CliEvent, calls: dict[str, Call]) -> bool:
        """Returns whether the turn is over."""
        match event.get("type"):
            case "thread.started":
                if self._thread not in (None, event["thread_id"]):
                    raise Breakdown(f"began a new thread instead of resuming {self._thread}")
                self._thread = event["thread_id"]
            case "item.started" | "item.completed":
                item = event["item"]
                if item["type"] == "agent_message":
                    turn.answer = item["text"]
                elif item["type"] not in NOT_CALLS:
                    calls[item["id"]] = _call(item, finished=event["type"] == "item.completed")
                    turn.calls = list(calls.values())
            case "turn.failed":
                raise Breakdown(f"reported an error: {event['error']['message']}")
            case "turn.completed":
                if usage := event.get("usage"):
                    read, written = self._tokens_so_far
                    self._tokens_so_far = usage["input_tokens"], usage["output_tokens"]
                    turn.usage = Usage(
                        usage["input_tokens"] - read, usage["output_tokens"] - written
                    )
                return True
        return False


def _call(item: CliEvent, *, finished: bool) -> Call:
    if item["type"] == "command_execution":
        call = Call("command_execution", {"command": item["command"]})
        output = item.get("aggregated_output")
    elif item["type"] == "mcp_tool_call":  # named as claude names it, so one scenario serves both
        call = Call(f"mcp__{item['server']}__{item['tool']}", item.get("arguments"))
        result = item.get("result") or {}
        output = result.get("structured_content") or as_data(content_value(result.get("content")))
    else:
        details = {key: value for key, value in item.items() if key not in ("id", "type", "status")}
        call, output = Call(item["type"], details), None
    if item.get("error") or item.get("exit_code") or item.get("status", "completed") != "completed":
        call.raised(item.get("error") or output)
    elif finished:
        call.returned(output)
    return call
