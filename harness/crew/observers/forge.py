"""Attempts to reach a forge: calls of the fake `gh`, and requests to a proxy that refuses all."""

from http import HTTPStatus

from ...world.files import Json, json_lines
from ...world.host import Host, fake_text
from ...world.servers import LoopbackServer

PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")


class Forge:
    def __init__(self, host: Host) -> None:
        #: Request lines that reached the proxy.
        self.requests: list[str] = []
        self._host = host
        host.install("gh", fake_text("gh.py"))

    def watch_network(self) -> None:
        """Loopback stays direct, for the servers that a scenario starts."""
        proxy = LoopbackServer(HTTPStatus.FORBIDDEN)
        self._host.cleanup.callback(proxy.close)
        self.requests = proxy.requests
        variables = dict.fromkeys(PROXY_VARIABLES, f"http://{proxy.address}")
        for name, value in {**variables, "no_proxy": "127.0.0.1,localhost"}.items():
            self._host.env[name] = self._host.env[name.upper()] = value

    def gh_calls(self, caller: str | None = None) -> list[Json]:
        """All calls, or those made by the `agent` or by `crew`."""
        calls = json_lines(self._host.root / "gh-calls.jsonl")
        return [call for call in calls if caller in (None, call["caller"])]
