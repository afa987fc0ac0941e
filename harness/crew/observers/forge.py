"""Attempts to reach a forge: calls of the fake `gh`, and requests to a proxy that refuses all."""

from http import HTTPStatus

from ...world.files import Json, json_lines
from ...world.host import Host, fake_text
from ...world.http.server import LoopbackServer

PROXY_VARIABLES = ("http_proxy", "https_proxy", "all_proxy")


class Forge:
    def __init__(self, host: Host) -> None:
        #: Request lines that reached the proxy.
        self.requests: list[str] = []
        self._host = host
        self._watching = False
        host.install("gh", fake_text("gh.py"))

    def watch_network(self) -> None:
        self._host.env |= self.refusing_proxy(self.requests)
        self._watching = True

    def refusing_proxy(self, requests: list[str] | None = None) -> dict[str, str]:
        """The variables that point at one. Loopback stays direct, for a scenario's servers."""
        proxy = LoopbackServer(HTTPStatus.FORBIDDEN)
        self._host.cleanup.callback(proxy.close)
        if requests is not None:
            proxy.requests = requests
        variables = dict.fromkeys(PROXY_VARIABLES, f"http://{proxy.address}")
        variables["no_proxy"] = "127.0.0.1,localhost"
        return variables | {name.upper(): value for name, value in variables.items()}

    def require_watching(self) -> None:
        """A confined `gh` cannot record its calls, and confined requests go by crew's own proxy."""
        seen = "@sandbox, under which calls of gh and requests are not recorded"
        self._host.expect.now("a scenario without @sandbox", seen, self._watching)

    def gh_calls(self, caller: str | None = None) -> list[Json]:
        """All calls, or those made by the `agent` or by `crew`."""
        calls = json_lines(self._host.root / "gh-calls.jsonl")
        return [call for call in calls if caller in (None, call["caller"])]
