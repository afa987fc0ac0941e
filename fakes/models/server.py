"""The loopback HTTP server, its journal, and the settings that point the real CLIs at it."""

import argparse
import contextlib
import json
import re
import threading
from functools import cached_property
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, Self
from urllib.parse import urlsplit

import msgspec

from .apis import Api, Json, api_at
from .refusals import refusal_of, usage_headers
from .script import Entry, Step, next_step, parse_script

DUMMY_KEY = "not-a-real-key"

CODEX_CONFIG = """\
model = "stand-in"
model_provider = "stand-in"

[model_providers.stand-in]
name = "stand-in"
base_url = "{url}/v1"
env_key = "OPENAI_API_KEY"
wire_api = "responses"
"""


class Request(msgspec.Struct):
    """A line of the journal."""

    api: str
    is_turn: bool  # False for a side request, such as one for the session's title
    history: list[Entry]
    reply: Step
    body: dict[str, Any]


class ModelServer(ThreadingHTTPServer):
    """Serves from a thread while used as a context manager."""

    def __init__(self, script: str = "[]", journal: Path | None = None, port: int = 0) -> None:
        self.follow(script)
        self.requests: list[Request] = []
        # The share of the account's usage that every answer reports, if any.
        self.used_percent: float | None = None
        self._journal = journal
        self._journal_lock = threading.Lock()
        super().__init__(("127.0.0.1", port), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"

    def __enter__(self) -> Self:
        threading.Thread(target=self.serve_forever, args=(0.02,), daemon=True).start()
        return self

    def __exit__(self, *exception: object) -> None:
        self.shutdown()
        self.server_close()

    def follow(self, script: str) -> None:
        self._rules = parse_script(script)

    def usage(self) -> float | None:
        return self.used_percent

    def turns(self) -> list[Request]:
        return [request for request in self.requests if request.is_turn]

    def sign_in(self, home: Path) -> dict[str, str]:
        """Set the CLIs up in a scratch HOME; returns the variables that they need as well."""
        provider = {"options": {"baseURL": f"{self.url}/v1", "apiKey": DUMMY_KEY}}
        opencode = {"provider": {"anthropic": provider}, "enabled_providers": ["anthropic"]}
        for name, text in {
            ".codex/config.toml": CODEX_CONFIG.format(url=self.url),
            ".claude.json": json.dumps({"hasCompletedOnboarding": True}),
            ".gemini/settings.json": json.dumps({"model": {"name": "stand-in"}}),
            ".config/opencode/opencode.json": json.dumps(opencode),
        }.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)
        return {
            "ANTHROPIC_BASE_URL": self.url,
            "ANTHROPIC_AUTH_TOKEN": DUMMY_KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "OPENAI_API_KEY": DUMMY_KEY,
            "GOOGLE_GEMINI_BASE_URL": self.url,
            "GEMINI_API_KEY": DUMMY_KEY,
        }

    def answer(self, api: Api, body: Json) -> Step:
        history = list(api.history(body))
        is_turn = api.is_turn(body)
        reply = next_step(self._rules, history) if is_turn else Step(say="A scripted session")
        request = Request(api.name, is_turn, history, reply, body)
        with self._journal_lock:
            self.requests.append(request)
            if self._journal:
                with self._journal.open("ab") as journal:
                    journal.write(msgspec.json.encode(request) + b"\n")
        return reply


class Handler(BaseHTTPRequestHandler):
    server: ModelServer

    def do_POST(self) -> None:
        payload = self._payload
        api = api_at(urlsplit(self.path).path)
        if api is None:
            return self._refuse(HTTPStatus.NOT_FOUND, f"no such endpoint: {self.path}")
        try:
            body = json.loads(payload)
            if named := re.search(r"models/[^:]+", self.path):  # as gemini names its model
                body["model"] = named[0]
            step = self.server.answer(api, body)
        except (ValueError, KeyError, TypeError) as error:
            return self._refuse(HTTPStatus.BAD_REQUEST, f"malformed request: {error!r}")
        if step.fail is not None:
            return self._refuse(HTTPStatus.BAD_REQUEST, step.fail)
        if step.refuse is not None:
            status, headers, refusal = refusal_of(api, step.refuse)
            return self._send(status, "application/json", json.dumps(refusal), headers)
        if self.path.endswith(":generateContent"):
            return self._send(
                HTTPStatus.OK, "application/json", json.dumps(*api.events(body, step))
            )
        stream = "".join(map(_as_event, api.events(body, step)))
        used = self.server.usage()
        usage = None if used is None else usage_headers(used)
        return self._send(HTTPStatus.OK, "text/event-stream", stream, usage)

    def log_message(self, format: str, *args: object) -> None:
        """The journal is the log."""

    @cached_property
    def _payload(self) -> bytes:
        """A handler serves one request, since it speaks HTTP/1.0."""
        return self.rfile.read(int(self.headers.get("Content-Length", 0)))

    def _refuse(self, status: HTTPStatus, message: str) -> None:
        error = {"type": "error", "error": {"type": "invalid_request_error", "message": message}}
        self._send(status, "application/json", json.dumps(error))

    def _send(
        self, status: int, content_type: str, text: str, headers: dict[str, str] | None = None
    ) -> None:
        payload = text.encode()
        with contextlib.suppress(ConnectionError):  # a CLI that was paused has hung up
            self.send_response(status)
            self.send_header("Content-Type", content_type)
            self.send_header("Content-Length", str(len(payload)))
            for name, value in (headers or {}).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(payload)


def _as_event(event: Json) -> str:
    name = f"event: {event['type']}\n" if "type" in event else ""
    return f"{name}data: {json.dumps(event)}\n\n"


def main() -> None:
    parser = argparse.ArgumentParser(
        prog="model-server", description="Play a model for agent CLIs; prints its URL."
    )
    parser.add_argument("script", type=Path, help="YAML rules, as models/script.py describes")
    parser.add_argument("--journal", type=Path, help="append each request here, as a JSON line")
    parser.add_argument("--port", type=int, default=0, help="default: any free port")
    options = parser.parse_args()
    try:
        server = ModelServer(options.script.read_text("utf-8-sig"), options.journal, options.port)
    except (OSError, msgspec.DecodeError) as error:
        parser.error(f"{options.script}: {error}")
    print(server.url, flush=True)
    with contextlib.suppress(KeyboardInterrupt):
        server.serve_forever()
