"""The Agent Client Protocol: one process for the session, and a `session/prompt` for each turn.

The library builds and reads every message. They travel through our own child process, and not the
library's connection, which logs and drops an update that it cannot read: a lost call would pass
`was never called`.
"""

import itertools
import json
from typing import Any, TypeVar

from acp import AGENT_METHODS, CLIENT_METHODS, PROTOCOL_VERSION, RequestError, schema
from pydantic import BaseModel

from ..child_process import PipedChild
from ..config import AcpSettings
from ..errors import Breakdown
from ..run_context import RunContext
from ..turns import Turn, Usage
from ..values import as_text
from .acp_updates import Updates
from .events import CliEvent, EventReader

Response = TypeVar("Response", bound=BaseModel)

#: Agents whose `usage` counts only the last of the requests that a turn made to its model.
COUNT_ONE_REQUEST = ("OpenCode",)


class _EndOfTurn(schema.PromptResponse):
    #: Agents send it, though it is not yet in the stable protocol.
    usage: schema.Usage | None = None


class Acp:
    def __init__(self, context: RunContext, settings: AcpSettings) -> None:
        self._settings = settings
        self._child = PipedChild(context, settings.command, [])
        self._events = EventReader(self._child)
        self._updates = Updates()
        self._ids = itertools.count(1)
        try:
            self._name = self._greet()
            opening = schema.NewSessionRequest(cwd=str(context.folder.absolute()), mcp_servers=[])
            self._session = self._ask("session_new", opening, schema.NewSessionResponse).session_id
        except BaseException:
            self._child.stop()
            raise

    def take(self, turn: Turn) -> None:
        self._updates.begin(turn)
        said = schema.TextContentBlock(type="text", text=turn.said)
        prompt = schema.PromptRequest(session_id=self._session, prompt=[said])
        response = self._ask("session_prompt", prompt, _EndOfTurn)
        if response.usage and not (turn.calls and self._name in COUNT_ONE_REQUEST):
            turn.usage = Usage.total([turn.usage, _tokens(response.usage)])
        if response.stop_reason in ("cancelled", "max_turn_requests"):
            raise Breakdown(f'gave up the turn, for the reason "{response.stop_reason}"')
        turn.answer = self._updates.answer

    def close(self, grace_seconds: float) -> None:
        self._child.stop(grace_seconds)

    def _greet(self) -> str | None:
        """Returns what the agent calls itself."""
        greeting = schema.InitializeRequest(
            protocol_version=PROTOCOL_VERSION, client_capabilities=schema.ClientCapabilities()
        )
        agent = self._ask("initialize", greeting, schema.InitializeResponse)
        if agent.protocol_version != PROTOCOL_VERSION:
            raise Breakdown(
                f"speaks version {agent.protocol_version} of the protocol, "
                f"and crewspec speaks {PROTOCOL_VERSION}"
            )
        return agent.agent_info.name if agent.agent_info else None

    def _ask(self, name: str, request: BaseModel, shape: type[Response]) -> Response:
        method, number = AGENT_METHODS[name], next(self._ids)
        is_turn = isinstance(request, schema.PromptRequest)
        seconds = self._settings.timeout if is_turn else self._settings.start_timeout
        self._send(id=number, method=method, params=_wire(request))
        messages = self._events.read(seconds, f'its reply to "{method}"')
        while True:
            message = next(messages)
            with self._events.understanding(message.get("method", method)):
                if "method" in message:
                    self._serve(message)
                elif message.get("id") == number:
                    if error := message.get("error"):
                        details = f" {as_text(error['data'])}" if error.get("data") else ""
                        raise Breakdown(f"reported an error: {error['message']}{details}")
                    return shape.model_validate(message["result"])

    def _serve(self, message: CliEvent) -> None:
        method = message["method"]
        if method == CLIENT_METHODS["session_update"]:
            self._updates.note(message["params"]["update"])
        elif method == CLIENT_METHODS["session_request_permission"]:
            request = schema.RequestPermissionRequest.model_validate(message["params"])
            self._send(id=message["id"], result=_wire(self._decide(request)))
        elif "id" in message:  # it was offered no files and no terminal of ours
            self._send(id=message["id"], error=RequestError.method_not_found(method).to_error_obj())

    def _decide(self, request: schema.RequestPermissionRequest) -> schema.RequestPermissionResponse:
        """Only ever for this once: an agent may keep an "always" in the user's own settings."""
        wanted = f"{self._settings.permissions}_once"
        option = next((option for option in request.options if option.kind == wanted), None)
        self._updates.note_call(request.tool_call)
        if option is None or option.kind != "allow_once":
            self._updates.refuse(request.tool_call.tool_call_id)
        if option is None:
            return schema.RequestPermissionResponse(
                outcome=schema.DeniedOutcome(outcome="cancelled")
            )
        return schema.RequestPermissionResponse(
            outcome=schema.AllowedOutcome(outcome="selected", option_id=option.option_id)
        )

    def _send(self, **message: Any) -> None:
        self._child.send(json.dumps({"jsonrpc": "2.0", **message}) + "\n")


def _wire(model: BaseModel) -> dict[str, Any]:
    return model.model_dump(mode="json", by_alias=True, exclude_none=True)


def _tokens(usage: schema.Usage) -> Usage:
    read, written = usage.input_tokens, usage.output_tokens
    if read is not None and written is not None and read + written < usage.total_tokens:
        # Cached and thought tokens were counted apart, as the protocol once had it.
        written += usage.thought_tokens or 0
        read = max(read, usage.total_tokens - written)
    return Usage(read, written)
