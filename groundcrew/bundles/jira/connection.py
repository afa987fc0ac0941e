"""Where a token works: at the site itself or, if it has scopes, only at Atlassian's gateway."""

from base64 import b64encode
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from urllib.parse import quote, urlsplit

from ..kit import http
from ..kit.protocol import scratch_path
from .shapes import ServerInfo, Tenant, User

_API = "/rest/api/3"


class Connection:
    """Logs in at once: with a bad token, most endpoints just act as if nothing existed."""

    def __init__(self) -> None:
        self._base = _base_url()
        login = f"{http.required('JIRA_EMAIL')}:{http.token('JIRA_API_TOKEN')}"
        self._headers = {"Authorization": f"Basic {b64encode(login.encode()).decode()}"}
        # So that a scoped token is not a failed login at the site on every call.
        needs_gateway = Path(scratch_path("needs-gateway"))
        first = self._gateway() if needs_gateway.exists() else None
        try:
            self._log_in(first or self._base)
        except http.Unauthorized:
            if first or not (gateway := self._gateway()):
                raise
            self._log_in(gateway)
            needs_gateway.touch()

    @cached_property
    def site(self) -> str:
        """Where people's links go."""
        if "/ex/jira/" in self._base:  # the user gave the gateway's address
            return self.client.get("/serverInfo", ServerInfo).base_url.rstrip("/")
        return self._base

    def _log_in(self, url: str) -> None:
        self.client = _client(url + _API, self._headers)
        self.account_id = self.client.get("/myself", User).account_id
        self.through_gateway = "/ex/jira/" in url

    def _gateway(self) -> str | None:
        """None unless the site says that it is in Atlassian's cloud."""
        with suppress(http.Refused, http.Unauthorized):
            cloud_id = _client(self._base, {}).get("/_edge/tenant_info", Tenant).cloud_id
            gateway = http.base_url("JIRA_GATEWAY_URL", "https://api.atlassian.com")
            return f"{gateway}/ex/jira/{quote(cloud_id, safe='')}"
        return None


def _client(url: str, headers: dict[str, str]) -> http.Client:
    return http.Client(
        "Jira", url, headers=headers, secret_variable="JIRA_API_TOKEN", rate_limit=_rate_limit
    )


def _base_url() -> str:
    url = http.base_url("JIRA_BASE_URL")
    host = urlsplit(url).netloc
    return f"https://{host}" if host.endswith(".atlassian.net") else url  # people paste any page


def _rate_limit(response: http.Response) -> float | None:
    wait = http.retry_after(response)
    if response.status == 429:
        return http.USUAL_WAIT_SECONDS if wait is None else wait
    return wait if response.status == 503 else None
