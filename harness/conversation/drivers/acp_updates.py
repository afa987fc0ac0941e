"""A turn's calls, answer and cost, from the updates that an ACP agent sends as it works."""

from typing import Any

from acp import schema

from ..turns import Call, Turn
from ..values import as_data, field

REFUSED = "crewspec refused the permission; see `permissions` in crewspec.yaml"


class Updates:
    def __init__(self) -> None:
        self._cost_so_far = 0.0
        self._ever_seen: set[str] = set()
        self.begin(Turn(""))  # for what it says before it is asked

    def begin(self, turn: Turn) -> None:
        self._turn = turn
        self._texts: list[str] = []
        self._calls: dict[str, Call] = {}
        #: All that is known of each call. An update has only the fields that changed.
        self._states: dict[str, schema.ToolCallUpdate] = {}
        self._refused: set[str] = set()
        self._cost_before = self._cost_so_far

    @property
    def answer(self) -> str:
        """What it said after its last call began."""
        return "".join(self._texts).strip()

    def note(self, update: dict[str, Any]) -> None:
        match update["sessionUpdate"]:
            case "agent_message_chunk":
                content = schema.AgentMessageChunk.model_validate(update).content
                if isinstance(content, schema.TextContentBlock):
                    self._texts.append(content.text)
            case "tool_call_update" if self._is_of_an_earlier_turn(update["toolCallId"]):
                pass
            case "tool_call" | "tool_call_update":
                self.note_call(schema.ToolCallUpdate.model_validate(update))
            case "usage_update":
                cost = schema.UsageUpdate.model_validate(update).cost
                if cost and cost.currency == "USD":
                    self._cost_so_far = cost.amount
                    self._turn.usage.cost_usd = round(cost.amount - self._cost_before, 8)

    def note_call(self, update: schema.ToolCallUpdate) -> None:
        key = update.tool_call_id
        if key not in self._calls:
            # A later title tends to describe the call, where the first may name its tool.
            self._calls[key], self._states[key] = Call(update.title or "other"), update
            self._turn.calls.append(self._calls[key])
            self._ever_seen.add(key)
            self._texts.clear()
        changes = {name: value for name, value in update if value is not None}
        call = self._calls[key]
        state = self._states[key] = self._states[key].model_copy(update=changes)
        call.tool = state.name or (state.kind if state.kind != "other" else None) or call.tool
        call.input = {"title": state.title} if state.raw_input is None else state.raw_input
        if key in self._refused:
            return
        # opencode calls a command "completed" whatever its exit code was.
        if state.status == "failed" or field(state.raw_output, "metadata.exit"):
            call.raised(_output(state))
        elif state.status == "completed":
            is_a_tools_own_word = state.kind in (None, "other")  # and not a file that was printed
            call.returned(as_data(_output(state)) if is_a_tools_own_word else _output(state))

    def refuse(self, key: str) -> None:
        self._refused.add(key)
        self._calls[key].raised(REFUSED)

    def _is_of_an_earlier_turn(self, key: str) -> bool:
        return key in self._ever_seen and key not in self._calls


def _output(state: schema.ToolCallUpdate) -> Any:
    parts = [part.model_dump(mode="json", exclude_none=True) for part in state.content or ()]
    texts = [field(part, "content.text") for part in parts]
    if texts and None not in texts:
        return "\n".join(texts)
    return (parts or None) if state.raw_output is None else state.raw_output
