"""Everything that one scenario acts on and looks at. Steps get it as the `world` fixture."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from . import agents, contract, operations
from .commands import Crew
from .config_file import ConfigFile
from .contract import DEFAULT_SOURCE, task_id
from .host import Host
from .implementation import interpreters_of
from .loopback import LoopbackServer
from .notation import parse_yaml
from .observers.forge import Forge
from .observers.git import Git
from .observers.log import Log
from .observers.output import Output
from .observers.state import State
from .observers.tmux import Tmux
from .polling import Mismatch
from .repos import Repos
from .sources import FixtureSource


class World(Host):
    """It starts configured: the source "fixture", with no tasks, and the agent "scripted"."""

    contract = contract
    operations = operations

    def __init__(
        self, root: Path, crew: Sequence[str], wait: float = 10, *, confined: bool = False
    ) -> None:
        super().__init__(root, wait, interpreters_of(crew))
        self.confined = confined
        self.crew = Crew(self, crew)
        self.config = ConfigFile(self)
        self.repos = Repos(self, template=root.parent / "repo-template")
        self.agents = agents.Agents(self)
        self.sources: dict[str, FixtureSource] = {}
        self.servers: dict[str, LoopbackServer] = {}

        self.git = Git(self)
        self.state = State(self.places)
        self.tmux = Tmux(self)
        self.log = Log(self.places)
        self.output = Output(self.crew)
        self.forge = Forge(self)

        if not confined:
            self.env["GROUNDCREW_SANDBOX"] = "off"
            self.forge.watch_network()
        self.config.change(
            {
                "workspace": {"baseDirectory": str(self.places.base)},
                "agents": {"default": "scripted", "profiles": {"scripted": agents.PROFILE}},
            }
        )
        self.add_source(DEFAULT_SOURCE)

    def add_source(self, name: str) -> FixtureSource:
        self.sources[name] = FixtureSource(self, name)
        self.config.change_source(name, {})
        return self.sources[name]

    def source(self, name: str | None = None) -> FixtureSource:
        name = name or DEFAULT_SOURCE
        if name not in self.sources:
            raise Mismatch(f'an earlier step: Given a source "{name}"', list(self.sources))
        return self.sources[name]

    def source_of(self, task: str) -> tuple[FixtureSource, str]:
        """The task's source, and that source's own id for it."""
        name, _, own_id = task_id(task).partition(":")
        return self.source(name), own_id

    def check_task(self, task: str) -> None:
        """Nothing ever happens to a misspelt task, so any claim of absence about it would hold."""
        name, _, own_id = task_id(task).partition(":")
        if name in self.sources:
            self.sources[name].check_id(own_id)

    def server(self, name: str) -> LoopbackServer:
        if name not in self.servers:
            raise Mismatch(f'an earlier step: Given a loopback server "{name}"', list(self.servers))
        return self.servers[name]

    def serve(self, name: str) -> LoopbackServer:
        """Start a server whose `host:port` a scenario writes as `${name}`."""
        server = self.servers[name] = LoopbackServer()
        self.cleanup.callback(server.close)
        self.names[name] = server.address
        return server

    def yaml(self, text: str) -> Any:
        return parse_yaml(self.expand(text))

    def absent(self, expected: str, seen: object) -> None:
        """Claim that there is none of something, which is worth nothing before crew has run."""
        if not self.crew.history:
            raise Mismatch(f"crew to have run before the claim of {expected}", "no command so far")
        self.expect.now(expected, seen, not seen)
