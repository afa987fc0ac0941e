"""What the supervisor would not do in the user's name, for the log and for `crew status`."""

import threading
from contextlib import suppress

from groundcrew.foundation import clock, files
from groundcrew.foundation.log import Log
from groundcrew.foundation.text import one_line
from groundcrew.sandbox.folder import SandboxFolder

# An agent could otherwise fill the disk, or push everything else out of the log.
MAX_LOGGED, MAX_KEPT, _MAX_LETTERS = 100, 20, 300


class Refusal(files.Stored):
    ts: str
    what: str
    why: str


class Refusals:
    """One for each supervisor. Any of its threads may note one."""

    def __init__(self, log: Log, session: str) -> None:
        self._log = log
        self._session = session
        self._logged: set[tuple[str, str]] = set()
        self._turn = threading.Lock()

    def note(self, what: str, why: str) -> None:
        """`what` is a noun, such as "a push to main", and `why` a clause with no full stop."""
        what, why = _storable(what), _storable(why)
        with self._turn:
            if (what, why) not in self._logged and len(self._logged) < MAX_LOGGED:
                self._logged.add((what, why))
                self._log.warn("request_refused", f"crew refused {what}: {why}", what=what, why=why)
            others = [it for it in noted(self._session) if (it.what, it.why) != (what, why)]
            kept = [*others, Refusal(clock.now(), what, why)][-MAX_KEPT:]
            with suppress(OSError):
                files.write_json(SandboxFolder(self._session).refusals, kept, durable=False)


def noted(session: str) -> list[Refusal]:
    """The latest comes last."""
    return files.read_json(SandboxFolder(session).refusals, list[Refusal]) or []


def _storable(text: str) -> str:
    return one_line(text[:_MAX_LETTERS].encode(errors="replace").decode())
