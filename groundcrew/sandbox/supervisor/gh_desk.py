"""Where a confined gh sends its requests. The gate is loaded only once the first one comes."""

import socket
import threading
from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from groundcrew.sandbox.git.keeper import Keeper
from groundcrew.sandbox.network import listening
from groundcrew.sandbox.network.allowed import AgentNetwork
from groundcrew.sandbox.network.denials import Denials
from groundcrew.sandbox.network.hosts import Address
from groundcrew.sandbox.refusals import Refusals
from groundcrew.sandbox.supervisor.settings import GhLogin

if TYPE_CHECKING:
    from groundcrew.sandbox.gh.gate import Gate
    from groundcrew.sandbox.gh.site import TaskRepo

_REQUESTS_AT_ONCE = 8


class GhDesk:
    def __init__(
        self,
        login: GhLogin,
        keeper: Keeper,
        network: AgentNetwork,
        denials: Denials,
        refusals: Refusals,
    ) -> None:
        self._login, self._keeper, self._network = login, keeper, network
        self._denials, self._refusals = denials, refusals
        self._gate: Gate | None = None
        self._loading = threading.Lock()

    def open_at(self, listener: socket.socket) -> None:
        handlers: dict[socket.socket, listening.Handler] = {listener: self._serve}
        serve = partial(listening.serve, handlers, limit=_REQUESTS_AT_ONCE)
        threading.Thread(target=serve, daemon=True).start()

    def _serve(self, client: socket.socket) -> None:
        with self._loading:
            from groundcrew.sandbox.gh.gate import Gate

            if self._gate is None:
                self._gate = Gate(self._login, self._repos, self._admits, self._refusals.note)
        self._gate.serve(client)

    def _repos(self) -> Iterator["TaskRepo"]:
        from groundcrew.sandbox.gh import site

        for private in self._keeper.repositories():
            yield from site.repos_of(private)

    def _admits(self, address: Address) -> bool:
        """The gate asks only about the API of a host that has one of the task's repos."""
        if not (is_allowed := self._network.allows_errand(address)):
            self._denials.note(address)
        return is_allowed
