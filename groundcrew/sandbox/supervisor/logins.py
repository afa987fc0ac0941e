"""Lends the user's login to a confined agent CLI. Nothing ever comes back.

A refresh token works once, so an agent gets the access token alone. When that runs out, the user's
own CLI renews the user's own file, on the host, under its own locks.
"""

import json
import os
import subprocess
import threading
import time
from binascii import a2b_base64
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec

from groundcrew.foundation import files, process, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log

# The CLIs renew a token in its last five minutes, and no sooner.
_DUE_SECONDS = 290
_CHECK_SECONDS = 0.5
_FIRST_RETRY_SECONDS, _LAST_RETRY_SECONDS = 10, 300


class Renewal(msgspec.Struct, frozen=True):
    """A command that makes a CLI renew its login, if that is due."""

    argv: list[str]
    environment: dict[str, str]
    # The keys that lead to the time of expiry in milliseconds, or to a JWT.
    expiry: list[str]


class Login(msgspec.Struct, frozen=True):
    file: str
    # The keys of its single-use tokens, at any depth, and what the agent has in their place.
    withheld: dict[str, str | None] = {}
    renewal: Renewal | None = None
    # The variable that tells the CLI where to ask for a new token.
    url_variable: str = ""

    def read(self) -> dict[str, Any] | None:
        return files.read_json(self.file, dict)

    def is_due(self) -> bool:
        with suppress(LookupError, TypeError, ValueError):
            return bool(self.renewal) and self._expiry() - time.time() < _DUE_SECONDS
        return False

    def renew_if_due(self) -> None:
        if not (self.renewal and self.is_due()):
            return
        # Not with `run`, which would end it at Ctrl-C.
        with subprocess.Popen(
            process.own_python("-m", "groundcrew.agents.renewal"),
            cwd="/",
            env=self.renewal.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            start_new_session=True,
        ) as renewing:
            failure, _ = renewing.communicate(msgspec.json.encode(self))
        if failure:
            Log("session").warn("login_not_renewed", failure.decode(errors="replace").strip())

    def _expiry(self) -> float:
        value: Any = self.read()
        for key in self.renewal.expiry if self.renewal else ():
            value = value[key]
        if isinstance(value, str):
            claims = value.split(".")[1].replace("-", "+").replace("_", "/")
            return float(json.loads(a2b_base64(f"{claims}=="))["exp"])
        return float(value / 1000)


class Lender:
    """Keeps the copy in an agent's `home` current."""

    def __init__(self, login: Login, home: Path, name: str) -> None:
        self._login, self._home, self._name = login, home, name
        self._lent: dict[str, Any] | None = None
        self._busy = threading.Lock()
        self._retry_at, self._retry_after = 0.0, _FIRST_RETRY_SECONDS

    def start(self) -> None:
        def watch() -> None:
            while True:
                time.sleep(_CHECK_SECONDS)
                self.update()

        self.update()
        threading.Thread(target=watch, daemon=True).start()

    def finish(self) -> None:
        """Waits for a renewal that is under way, and begins no other."""
        self._busy.acquire()

    def update(self) -> None:
        with self._busy, suppress(OSError, CrewError):
            self._renew()
            current = self._login.read()
            # A file that is there but not whole is being written.
            if current is None and not os.path.exists(self._login.file):
                current = self._lent and {}
            if current is not None and current != self._lent:
                copy = json.dumps(_without(self._login.withheld, current))
                untrusted.write(self._home, self._name, copy.encode())
                self._lent = current

    def _renew(self) -> None:
        if not self._login.is_due():
            self._retry_at, self._retry_after = 0, _FIRST_RETRY_SECONDS
        elif time.time() >= self._retry_at:
            self._login.renew_if_due()
            self._retry_at = time.time() + self._retry_after
            self._retry_after = min(2 * self._retry_after, _LAST_RETRY_SECONDS)


def _without(withheld: dict[str, str | None], value: object) -> object:
    """A token that is also given under another key is itself the access token, and stays."""
    if not isinstance(value, dict):
        return value
    given = [part for key, part in value.items() if key not in withheld]
    return {
        key: _without(withheld, part) if part in given else withheld[key]
        for key, part in value.items()
    }
