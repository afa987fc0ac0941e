"""The fixture source's journal of calls. Every request that is read is held to the protocol."""

import json
from pathlib import Path

from ...world.files import Json, json_lines
from ..schemas import REQUESTS, checked


class Journal:
    def __init__(self, path: Path) -> None:
        self.path = path

    def calls(self, command: str | None = None) -> list[Json]:
        """Each has `command`, `args`, `stdin`, `answer`, `timestamp`, `finished`, `environment`."""
        calls = json_lines(self.path)
        for call in calls:
            request = json.dumps(call["stdin"]).encode()
            checked(request, REQUESTS[call["command"]], f"the input of `{call['command']}`")
        return [call for call in calls if command in (None, call["command"])]

    def updates(self, own_id: str) -> list[Json]:
        """Every `update` call about a task, however it was answered."""
        return [call for call in self.calls("update") if call["stdin"]["id"] == own_id]

    def events(self, own_id: str, kind: str | None = None) -> list[Json]:
        """The events that got through: those of calls that did not fail."""
        answered = [call for call in self.updates(own_id) if (call["answer"] or {}).get("ok")]
        events = [call["stdin"]["event"] for call in answered]
        return [event for event in events if kind in (None, event["type"])]
