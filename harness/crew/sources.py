"""Installing a fixture source, filling its backlog and making it misbehave."""

import json
from typing import Literal

from ..world.files import Json, merged, read_if_there, write_whole
from ..world.host import Host, fake_text
from ..world.polling import Mismatch
from ..world.processes import with_variable
from .agent_script import compile_attempts
from .contract import Places
from .observers.journal import Journal

COMMANDS = ("list", "get", "update")
SCRATCH_VARIABLE = "GROUNDCREW_SOURCE_SCRATCH"
Fault = Literal["fail", "crash", "hang", "flood", "print"]


class FixtureSource:
    """A bundle in the user's folder. By default a claim takes a task off its list for good."""

    def __init__(self, host: Host, places: Places, name: str) -> None:
        self.name = name
        self.bundle = places.bundle(name)
        self._scratch = places.scratch(name)
        self.journal = Journal(self._scratch / "calls.jsonl")
        self._host = host
        self._manifest: Json = {}
        self._store: Json = {"entries": [], "faults": {}, "attempts": {}}
        for command in COMMANDS:
            write_whole(self.bundle / command, fake_text("fixture_source.py"), mode=0o755)
        self.change_manifest({"protocolVersion": 1, "commands": {c: f"./{c}" for c in COMMANDS}})
        self.behave()

    def change_manifest(self, changes: Json) -> None:
        self._manifest = merged(self._manifest, changes)
        write_whole(self.bundle / "source.json", json.dumps(self._manifest, indent=2))

    def behave(self, **settings: object) -> None:
        """Set `moves=False`, `recurs=True` or `rejection="a reason"`."""
        self._store.update(settings)
        write_whole(self.bundle / "store.json", json.dumps(self._store))

    def add(self, tasks: list[Json]) -> None:
        self._store["entries"] += [{"task": t, "state": "ready", "revision": 0} for t in tasks]
        self.behave()

    def edit(self, own_id: str, changes: Json) -> None:
        entry = self._entry(own_id)
        entry["task"] = merged(entry["task"], changes)
        self.behave()

    def move(self, own_id: str, state: str) -> None:
        """Only `ready` and `done` tasks are listed, the latter as terminal."""
        entry = self._entry(own_id)
        entry.update(state=state, revision=entry["revision"] + 1)
        self.behave()

    def ids(self) -> list[str]:
        return [str(entry["task"].get("id")) for entry in self._store["entries"]]

    def state_of(self, own_id: str) -> str:
        entry = self._entry(own_id)
        states = read_if_there(self._scratch / "states.json")
        moved = json.loads(states or "{}").get(own_id, {})
        return str((moved if moved.get("revision") == entry["revision"] else entry)["state"])

    def processes(self) -> list[int]:
        """The pids of what its calls began, known by a variable that all of them inherit."""
        scratch = self.journal.calls()[0]["environment"][SCRATCH_VARIABLE]
        return [process.pid for process in with_variable(SCRATCH_VARIABLE, scratch)]

    def break_down(self, command: str | None, fault: Fault, text: str = "") -> None:
        """Spoil one command, or all. `text` is the message or the output."""
        self._store["faults"].update(
            dict.fromkeys([command] if command else COMMANDS, (fault, text))
        )
        self.behave()

    def recover(self) -> None:
        self.behave(faults={}, rejection=None)

    def attempt(self, command: str, script: str) -> None:
        """Run actions, as an agent's script has them, before each answer to `command`."""
        write_whole(self.bundle / "loopback-fetch", fake_text("loopback_fetch.py"), mode=0o755)
        actions = compile_attempts(self._host.expand(script), self._host.place)
        self._store["attempts"][command] = actions
        self.behave()

    def require_attempts(self, command: str) -> None:
        """Whatever a scenario concluded from them is void if they were never made."""
        calls = self.journal.calls()
        made = any(call["attempts"] for call in calls if call["command"] == command)
        seen = [call["command"] for call in calls]
        self._host.expect.now(
            f"a later {command} call, in which {self.name} tries this", seen, made
        )

    def _entry(self, own_id: str) -> Json:
        entries: list[Json] = self._store["entries"]
        for entry in entries:
            if entry["task"].get("id") == own_id:
                return entry
        raise Mismatch(f"{own_id} in the backlog that the scenario gave {self.name}", self.ids())
