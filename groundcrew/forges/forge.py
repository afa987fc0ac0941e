"""The configured forges, and the calls that crew makes to one."""

from collections.abc import Collection

import msgspec

from groundcrew.bundling.answers import BundleError
from groundcrew.bundling.caller import Caller
from groundcrew.config.model import Config, ForgeSettings
from groundcrew.forges import protocol
from groundcrew.forges.bundles import FORGES, Manifest
from groundcrew.forges.protocol import Access, Opened, Proposal, PullRequest, Reference
from groundcrew.foundation import clock
from groundcrew.foundation.errors import CrewError

MAX_LOG_CHARACTERS = 1_000_000


class Poll(msgspec.Struct, frozen=True):
    """Each pull request that was asked for is either `found`, or `unknown` with the reason.

    `account` is the one whose token the forge has. `error` says why the whole call failed, and
    `retry_at` when a rate limit ends.
    """

    forge: str
    began: str
    account: str | None = None
    found: dict[Reference, PullRequest] = {}
    unknown: dict[Reference, str] = {}
    error: str | None = None
    retry_at: str | None = None


class Forge(Caller[ForgeSettings, Manifest]):
    """Each method is one process. All but `poll` raise a CrewError if it fails."""

    family = FORGES

    def serves(self, remotes: Collection[str]) -> list[str]:
        """Those that are on this forge. The bundle tells from their URLs, without a request."""
        request = {"remotes": list(remotes)}
        own = set(self._call(self.manifest.commands.serves, request, protocol.Served).remotes)
        return [remote for remote in remotes if remote in own]

    def open(self, proposal: Proposal) -> Opened:
        """Finds the branch's pull request, or else makes one. So it is safe to call again."""
        return self._call(self.manifest.commands.open, proposal, Opened)

    def poll(self, wanted: Collection[Reference], *, timeout: float | None = None) -> Poll:
        began, request = clock.now(), {"pullRequests": list(wanted)}
        try:
            answer = self._call(self.manifest.commands.list, request, protocol.Listed, timeout)
        except CrewError as error:
            retry_at = error.retry_at if isinstance(error, BundleError) else None
            unknown = dict.fromkeys(wanted, str(error))
            return Poll(self.name, began, unknown=unknown, error=str(error), retry_at=retry_at)
        entries = dict(filter(None, map(protocol.read_entry, answer.pull_requests)))
        poll = Poll(self.name, began, answer.account)
        for reference in wanted:
            entry = entries.get(reference, "its answer leaves this pull request out")
            if isinstance(entry, str):
                poll.unknown[reference] = self._redact(entry)[:2000]
            else:
                poll.found[reference] = entry
        return poll

    def log(self, pull_request: Reference, check_id: str) -> str:
        """The end of a check's log. It is empty if the forge has none."""
        command = self.manifest.commands.log
        if command is None:
            return ""
        request = {"remote": pull_request.remote, "number": pull_request.number, "check": check_id}
        text = self._call(command, request, protocol.LogText).text
        return self._redact(text)[-MAX_LOG_CHARACTERS:]

    def probe(self, remotes: Collection[str]) -> Access | None:
        """Changes nothing. None if the bundle has no `probe`."""
        command = self.manifest.commands.probe
        if command is None:
            return None
        access = self._call(command, {"remotes": list(remotes)}, Access)
        problems = {remote: self._redact(said) for remote, said in access.problems.items()}
        return Access(access.account, problems)


def configured(config: Config) -> dict[str, Forge]:
    """By name, in the config's order. A remote belongs to the first that serves it."""
    entries = config.settings.forges
    own = FORGES.user_bundles() if entries else []
    forges = (Forge(config, entry, FORGES.find(entry.kind, own)) for entry in entries)
    return {forge.name: forge for forge in forges}
