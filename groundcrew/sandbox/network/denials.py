"""The hosts that a task was refused, for the log and for `crew status TASK`."""

from collections.abc import Sequence
from contextlib import suppress

from groundcrew.config.model import SandboxSettings
from groundcrew.foundation import files
from groundcrew.foundation.log import Log
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.network import allowed, hosts
from groundcrew.sandbox.network.hosts import Address

# An agent could otherwise fill the disk, or push everything else out of the log.
MAX_HOSTS = 100


class Denials:
    """Notes each host once."""

    def __init__(self, log: Log, slug: str | None = None, ignored: Sequence[str] = ()) -> None:
        self._log = log
        self._slug = slug
        self._ignored = hosts.parse_all(ignored)
        self.entries: list[str] = []

    def note(self, address: Address) -> None:
        entry = address.as_entry
        if hosts.allows(self._ignored, address):
            return
        if entry in self.entries or len(self.entries) >= MAX_HOSTS:
            return
        self.entries.append(entry)
        self._log.warn("egress_denied", f"the sandbox denied {address}", host=str(address))
        if self._slug:
            with suppress(OSError), open(SandboxFolder(self._slug).denied_hosts, "a") as file:
                file.write(f"{entry}\n")


def denied_hosts(slug: str, settings: SandboxSettings) -> list[str]:
    """As entries for `sandbox.additionalNetwork`; without those that `settings` allow by now."""
    noted = files.read(SandboxFolder(slug).denied_hosts).decode(errors="replace")
    if not (denied := dict.fromkeys(noted.split())):
        return []
    listed = allowed.listed(settings)
    return [
        str(address) for address in hosts.parse_all(denied) if not hosts.allows(listed, address)
    ]


def config_line(entries: list[str], settings: SandboxSettings) -> str:
    """The whole setting, so that pasting it takes away nothing that is allowed today."""
    quoted = ", ".join(f'"{entry}"' for entry in (*settings.additional_network, *entries))
    return f'"sandbox": {{ "additionalNetwork": [{quoted}] }}'
