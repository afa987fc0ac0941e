"""A world with crew in it: its config, repos, sources and agents, and their observers."""

from collections.abc import Sequence
from pathlib import Path

from .. import operations
from ..world.polling import Mismatch
from ..world.world import World
from . import agents, contract
from .config_file import ConfigFile
from .contract import DEFAULT_SOURCE, Places, task_id
from .observers.forge import Forge
from .observers.git import Git
from .observers.log import Log
from .observers.state import State
from .observers.tmux import Tmux
from .repos import Repos
from .sources import FixtureSource


class CrewWorld(World):
    """It starts configured: the source "fixture", with no tasks, and the agent "scripted"."""

    EXAMPLE_NAMES = "${HOME} or ${WORKSPACE:TASK-1}"

    contract = contract
    operations = operations

    def __init__(
        self, root: Path, wait: float, crew: Sequence[str], *, confined: bool = False
    ) -> None:
        super().__init__(root, wait)
        self.confined = confined
        self.places = places = Places(
            config=Path(self.env["XDG_CONFIG_HOME"], "groundcrew"),
            state=Path(self.env["XDG_STATE_HOME"], "groundcrew"),
            base=self.home / "dev",
        )
        places.base.mkdir()
        self.borrow("bwrap")
        self.env["GROUNDCREW_TMUX_SOCKET"] = "scenario"

        self.crew = self.add_program("crew", crew)
        self.config = ConfigFile(self, places)
        self.repos = Repos(self, places, shared=root.parent / "repo-template")
        self.agents = agents.Agents(self, places)
        self.sources: dict[str, FixtureSource] = {}

        self.git = Git(self, places)
        self.state = State(places)
        self.tmux = Tmux(self)
        self.log = Log(places)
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
        self.sources[name] = FixtureSource(self, self.places, name)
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

    def value_of(self, name: str, argument: str | None) -> str | Path | None:
        value = super().value_of(name, argument)
        return self.places.named(name, argument) if value is None else value

    def shell_commands(self) -> dict[str, list[str]]:
        tmux = [self.real("tmux"), "-L", self.env["GROUNDCREW_TMUX_SOCKET"]]
        return {**super().shell_commands(), "tmux": tmux}
