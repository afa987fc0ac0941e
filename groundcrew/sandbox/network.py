"""The hosts that agents and hooks may reach, as the config file says at this moment."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew.config.model import SandboxSettings
from groundcrew.errors import CrewError
from groundcrew.sandbox import hosts
from groundcrew.sandbox.hosts import Address

MODEL_APIS = (
    *("api.anthropic.com", "console.anthropic.com", "platform.claude.com", "claude.ai"),
    *("api.openai.com", "auth.openai.com", "chatgpt.com"),
)
FORGES = (
    *("github.com", "*.github.com", "*.githubusercontent.com"),
    *("gitlab.com", "bitbucket.org", "api.bitbucket.org", "codeberg.org"),
)


class _SandboxPart(msgspec.Struct):
    sandbox: SandboxSettings = msgspec.field(default_factory=SandboxSettings)


def listed(settings: SandboxSettings, own_model_apis: Sequence[str] = ()) -> list[Address]:
    """All that is allowed but the package indexes, which take time to find out."""
    built_in = (*MODEL_APIS, *own_model_apis, *FORGES)
    chosen = built_in if settings.network is None else settings.network
    return hosts.parse_all([*chosen, *settings.additional_network])


class AgentNetwork(hosts.Network):
    def __init__(
        self, config_file: Path, settings: SandboxSettings, own_model_apis: Sequence[str] = ()
    ) -> None:
        super().__init__(listed(settings, own_model_apis))
        self._file = config_file
        self._settings = settings
        self._own_model_apis = own_model_apis
        self._version: tuple[int, ...] = ()
        self._indexes: list[Address] | None = None
        self._reading, self._asking = threading.Lock(), threading.Lock()

    def allows(self, wanted: Address) -> bool:
        self._refresh()
        if super().allows(wanted):
            return True
        return self._settings.network is None and hosts.allows(self._package_indexes(), wanted)

    def _refresh(self) -> None:
        """A config that is broken, or half saved, leaves the last good one in force."""
        from groundcrew import jsonc

        with self._reading, suppress(OSError, CrewError):
            found = os.stat(self._file)
            version = (found.st_ino, found.st_size, found.st_ctime_ns)
            if version != self._version:
                self._settings = jsonc.read(self._file, _SandboxPart).sandbox
                self._entries = listed(self._settings, self._own_model_apis)
                self._version = version

    def _package_indexes(self) -> list[Address]:
        from groundcrew.sandbox import indexes

        with self._asking:
            if self._indexes is None:
                self._indexes = hosts.parse_all(indexes.reported())
            return self._indexes
