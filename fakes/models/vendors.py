"""Stands in for the vendors' own hosts, for a CLI that is signed in with a subscription.

It is an HTTPS proxy on loopback that answers every request itself. As at the vendors, a refresh
token works once. At its strictest, a renewal also ends the access token before it, and a refresh
token that comes a second time ends the whole login.
"""

import base64
import contextlib
import json
import ssl
import subprocess
import threading
import time
from collections.abc import Callable
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

from .apis import Api, Json, api_at
from .script import Step
from .server import Handler, ModelServer

HOSTS = ("*.anthropic.com", "*.claude.com", "claude.ai", "*.openai.com", "chatgpt.com")
LIFETIME_SECONDS = 8 * 3600
ACCOUNT = "the-account"


class Vendors(ModelServer):
    def __init__(self, model: ModelServer, folder: Path) -> None:
        super().__init__()
        self.RequestHandlerClass = _Handler
        self._model = model
        self._changing = threading.Lock()
        self.renewals = self.refused_renewals = 0
        self._upset: tuple[str, Callable[[], object]] | None = None
        self._issue(LIFETIME_SECONDS)
        self.authority = _make_certificates(folder)
        self.tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        self.tls.load_cert_chain(folder / "server.pem", folder / "server.key")

    def subscribe(self, home: Path, *, fresh: bool) -> dict[str, str]:
        """Signs claude and codex in to one login; returns the variables that lead them here."""
        self._issue(LIFETIME_SECONDS if fresh else -60)
        claude = {
            "accessToken": self._access,
            "refreshToken": self._refresh,
            "expiresAt": int(self._expiry * 1000),
            "scopes": ["user:inference", "user:profile"],
            "subscriptionType": "max",
        }
        tokens = {"id_token": self._access, "access_token": self._access}
        tokens |= {"refresh_token": self._refresh, "account_id": ACCOUNT}
        codex = {"auth_mode": "chatgpt", "tokens": tokens, "last_refresh": "2025-01-01T00:00:00Z"}
        for name, text in {
            ".claude/.credentials.json": json.dumps({"claudeAiOauth": claude}),
            ".codex/auth.json": json.dumps(codex),
            ".codex/config.toml": 'model = "stand-in"\n[features]\n'
            "enable_request_compression = false\n",
        }.items():
            (home / name).parent.mkdir(parents=True, exist_ok=True)
            (home / name).write_text(text)
        trusting = dict.fromkeys(("NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE"), str(self.authority))
        return trusting | dict.fromkeys(("HTTPS_PROXY", "https_proxy"), self.url)

    def answer(self, api: Api, body: Json) -> Step:
        return self._model.answer(api, body)

    def usage(self) -> float | None:
        return self._model.usage()

    def once_told(self, text: str, upset: Callable[[], object]) -> None:
        """It happens when the first request with that text has been sent, and is not yet judged."""
        self._upset = text, upset

    def accepts(self, authorization: str, payload: bytes) -> bool:
        with self._changing:
            if self._upset and self._upset[0].encode() in payload:
                self._upset[1]()
                self._upset = None
        return authorization == f"Bearer {self._access}" and time.time() < self._expiry

    def renew(self, refresh_token: str) -> Json | None:
        with self._changing:
            was_current = refresh_token == self._refresh
            self._issue(LIFETIME_SECONDS)
            if not was_current:
                self.refused_renewals += 1
                return None
            self.renewals += 1
            tokens = {"access_token": self._access, "id_token": self._access}
            tokens |= {"refresh_token": self._refresh, "scope": "user:inference user:profile"}
            return tokens | {"expires_in": LIFETIME_SECONDS}

    def _issue(self, seconds: float) -> None:
        self._expiry, serial = time.time() + seconds, time.time_ns()
        plan = {"chatgpt_account_id": ACCOUNT, "chatgpt_plan_type": "pro"}
        plan["chatgpt_user_id"] = "the-user"  # or codex takes a new token for another owner's
        claims = {"exp": int(self._expiry), "jti": serial, "https://api.openai.com/auth": plan}
        payload = base64.urlsafe_b64encode(json.dumps(claims).encode()).decode().rstrip("=")
        self._access, self._refresh = f"e30.{payload}.c2ln", f"single-use-{serial}"


class _Handler(Handler, BaseHTTPRequestHandler):
    server: Vendors

    def do_CONNECT(self) -> None:
        self.send_response(HTTPStatus.OK)
        self.end_headers()
        with (
            contextlib.suppress(OSError),
            self.server.tls.wrap_socket(self.connection, server_side=True) as tunnel,
        ):
            _Handler(tunnel, self.client_address, self.server)

    def do_GET(self) -> None:
        if urlsplit(self.path).path.endswith("/accounts/check"):
            account = {"id": ACCOUNT, "workspace_backend_origin": "https://chatgpt.com"}
            account["account_routing_override"] = "NO_CONSTRAINT"
            self._send(HTTPStatus.OK, "application/json", json.dumps({"accounts": [account]}))
            return
        # With 426, codex gives up on web sockets at once.
        wants_socket = "Upgrade" in self.headers
        status = HTTPStatus.UPGRADE_REQUIRED if wants_socket else HTTPStatus.NOT_FOUND
        self._refuse(status, "the stand-in has no such thing")

    def do_POST(self) -> None:
        path = urlsplit(self.path).path
        if path.endswith("/oauth/token"):
            return self._renew()
        authorization = self.headers.get("Authorization", "")
        if api_at(path) and not self.server.accepts(authorization, self._payload):
            return self._refuse(HTTPStatus.UNAUTHORIZED, "OAuth token has expired")
        return super().do_POST()

    def _renew(self) -> None:
        text = self._payload.decode()
        asked = json.loads(text) if text.startswith("{") else dict(parse_qsl(text))
        tokens = self.server.renew(asked.get("refresh_token", ""))
        status = HTTPStatus.OK if tokens else HTTPStatus.BAD_REQUEST
        self._send(status, "application/json", json.dumps(tokens or {"error": "invalid_grant"}))


def _make_certificates(folder: Path) -> Path:
    """Returns the authority's. codex takes no certificate that is its own authority."""
    request = ["openssl", "req", "-x509", "-nodes", "-days", "1", "-newkey", "ec"]
    request += ["-pkeyopt", "ec_paramgen_curve:prime256v1"]
    names = ",".join(f"DNS:{host}" for host in HOSTS)
    signed = ["-CA", "authority.pem", "-CAkey", "authority.key"]
    signed += ["-addext", f"subjectAltName={names}", "-addext", "basicConstraints=CA:FALSE"]
    folder.mkdir(parents=True, exist_ok=True)
    for name, more in (("authority", []), ("server", signed)):
        files = ["-subj", f"/CN={name}", "-keyout", f"{name}.key", "-out", f"{name}.pem"]
        subprocess.run([*request, *files, *more], cwd=folder, check=True, capture_output=True)
    return folder / "authority.pem"
