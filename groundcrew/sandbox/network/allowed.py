"""The hosts that agents and hooks may reach, as the config file says at this moment."""

import os
import threading
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew.config.model import SandboxSettings
from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox.network import hosts
from groundcrew.sandbox.network.hosts import Address

FORGES = (
    *("github.com", "*.github.com", "*.githubusercontent.com"),
    *("gitlab.com", "bitbucket.org", "api.bitbucket.org", "codeberg.org"),
)


class _SandboxPart(msgspec.Struct):
    sandbox: SandboxSettings = msgspec.field(default_factory=SandboxSettings)


def listed(settings: SandboxSettings, model_apis: Sequence[str] = ()) -> list[Address]:
    """All that is allowed but the package indexes, which take time to find out."""
    built_in = (*model_apis, *FORGES)
    chosen = built_in if settings.network is None else settings.network
    return hosts.parse_all([*chosen, *settings.additional_network])


class Rules(msgspec.Struct):
    """The config's sandbox settings, and the version of the file that they were read from."""

    config_file: str
    settings: SandboxSettings
    model_apis: list[str] = []
    version: list[int] = []

    def refresh(self) -> bool:
        """A config that is broken, or half saved, leaves the last good one in force."""
        with suppress(OSError, CrewError):
            found = os.stat(self.config_file)
            version = [found.st_ino, found.st_size, found.st_ctime_ns]
            if version != self.version:
                from groundcrew.foundation import jsonc

                self.settings = jsonc.read(Path(self.config_file), _SandboxPart).sandbox
                self.version = version
                return True
        return False


class AgentNetwork(hosts.Network):
    def __init__(self, rules: Rules) -> None:
        super().__init__(listed(rules.settings, rules.model_apis))
        self._rules = rules
        # Servers of the supervisor's own.
        self.own: list[Address] = []
        self._indexes: list[Address] | None = None
        self._reading, self._asking = threading.Lock(), threading.Lock()

    def allows(self, wanted: Address) -> bool:
        self._refresh()
        if super().allows(wanted) or wanted in self.own:
            return True
        is_built_in = self._rules.settings.network is None
        return is_built_in and hosts.allows(self._package_indexes(), wanted)

    def allows_errand(self, wanted: Address) -> bool:
        """For the supervisor, at a remote of the user's clone. Only their own list forbids it."""
        self._refresh()
        return self._rules.settings.network is None or self.allows(wanted)

    def _refresh(self) -> None:
        with self._reading:
            if self._rules.refresh():
                self._entries = listed(self._rules.settings, self._rules.model_apis)

    def _package_indexes(self) -> list[Address]:
        from groundcrew.sandbox.network import indexes

        with self._asking:
            if self._indexes is None:
                self._indexes = hosts.parse_all(indexes.reported())
            return self._indexes
