"""One request to an OpenAI-compatible `/chat/completions`, and its reply, streamed or whole."""

import io
import json
import ssl
import string
import threading
import time
import urllib.request
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, wait
from http import HTTPStatus
from http.client import HTTPException, HTTPResponse
from typing import Any
from urllib.error import URLError
from urllib.parse import urlsplit

import truststore

from ...masking import MASK, SHORTEST
from ..child_process import OUTPUT_LIMIT, POLL_SECONDS, tail
from ..config import HttpSettings
from ..errors import Breakdown, Interrupted
from ..run_context import RunContext
from .chat_reply import Reply, read_stream, read_whole

PATH = "/chat/completions"
LOOPBACK = ("localhost", "127.0.0.1", "::1")
#: After each "too many requests" that does not say how long to wait.
PAUSES = (1, 2, 4)


class ChatEndpoint:
    def __init__(self, context: RunContext, settings: HttpSettings) -> None:
        self._context, self._timeout = context, settings.timeout
        self._shown_url = settings.url  # a variable in it may hold a secret
        try:
            url = urlsplit(self._filled(settings.url))
        except ValueError:
            url = urlsplit("")
        if url.scheme not in ("http", "https") or not url.hostname:
            raise Breakdown(f"has a `url` that does not start with http://HOST: {settings.url}")
        self._url = url._replace(path=url.path.rstrip("/").removesuffix(PATH) + PATH).geturl()
        self._key = self._filled(settings.api_key)
        self._headers = {"Content-Type": "application/json", "User-Agent": "crewspec"}
        if self._key:
            self._headers["Authorization"] = f"Bearer {self._key}"
        self._headers |= {name: self._filled(value) for name, value in settings.headers.items()}
        for name, value in self._headers.items():
            if not (value.isascii() and value.isprintable()):
                raise Breakdown(f"has a line break or a letter outside ASCII in its {name} header")
        # With no handler for redirects, the key goes to no host but this one.
        self._opener = urllib.request.OpenerDirector()
        self._opener.add_handler(urllib.request.HTTPHandler())
        self._opener.add_handler(
            urllib.request.HTTPSHandler(context=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        )
        if url.hostname not in LOOPBACK:
            self._opener.add_handler(urllib.request.ProxyHandler())

    def ask(self, body: dict[str, Any], deadline: float) -> Reply:
        """The request has a thread of its own, so that a silent server cannot hold up Ctrl-C."""
        reply: Future[Reply] = Future()
        abandoned = threading.Event()

        def fetch() -> None:
            try:
                reply.set_result(self._fetch(json.dumps(body).encode(), abandoned))
            except Exception as error:
                reply.set_exception(error)

        threading.Thread(target=fetch, daemon=True).start()
        try:
            while wait([reply], POLL_SECONDS).not_done:
                if self._context.interrupted.is_set():
                    raise Interrupted
                if time.monotonic() > deadline:
                    raise Breakdown(f"timed out after {self._timeout:g} s, waiting for its reply")
            return reply.result()
        except Breakdown as error:  # a server may quote the key that it refuses
            raise Breakdown(self._keyless(str(error)), tail(self._keyless(error.output))) from None
        finally:
            abandoned.set()

    def _fetch(self, body: bytes, abandoned: threading.Event) -> Reply:
        request = urllib.request.Request(self._url, body, self._headers)
        pauses = iter(PAUSES)
        try:
            while True:
                with self._opener.open(request, timeout=self._timeout + 1) as response:
                    pause = next(pauses, None)
                    if response.status != HTTPStatus.TOO_MANY_REQUESTS or pause is None:
                        return _reply(response, _lines(response, abandoned))
                    asked = response.headers.get("Retry-After", "")
                if abandoned.wait(min(int(asked), self._timeout) if asked.isdecimal() else pause):
                    raise Interrupted
        except URLError as error:
            raise Breakdown(f"could not be reached at {self._shown_url}: {error.reason}") from None
        except (OSError, HTTPException, ValueError) as error:
            raise Breakdown(f"gave no whole reply at {self._shown_url}: {error!r}") from None

    def _filled(self, text: str) -> str:
        try:
            return string.Template(text).substitute(self._context.environment).strip()
        except KeyError as error:
            raise Breakdown(f"needs the variable {error.args[0]}, which is not set") from None

    def _keyless(self, text: str) -> str:
        return text.replace(self._key, MASK) if len(self._key) >= SHORTEST else text


def _reply(response: HTTPResponse, lines: Iterable[str]) -> Reply:
    if response.status != HTTPStatus.OK:
        raise Breakdown(f"answered {response.status} {response.reason}", "".join(lines))
    if response.headers.get_content_type() == "text/event-stream":
        return read_stream(lines)
    return read_whole("".join(lines))


def _lines(response: HTTPResponse, abandoned: threading.Event) -> Iterator[str]:
    size = 0
    text = io.TextIOWrapper(response, "utf-8-sig", "replace")
    while not abandoned.is_set() and (line := text.readline(OUTPUT_LIMIT + 1)):
        size += len(line)
        if size > OUTPUT_LIMIT:
            raise Breakdown(f"sent a reply of over {OUTPUT_LIMIT >> 20} MB")
        yield line
