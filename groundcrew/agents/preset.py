"""What crew must know of an agent CLI. Each file in `presets/` has a subclass, as its `PRESET`."""

import os
import re
import uuid
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING

from groundcrew.agents.model import ANY_SESSION_VARIABLE, Launch
from groundcrew.foundation import files, names, process
from groundcrew.sandbox.network.hosts import of_url
from groundcrew.sandbox.policy import Grant, is_within, read
from groundcrew.sandbox.supervisor.logins import Login, Renewal
from groundcrew.session.signs import Whereabouts

if TYPE_CHECKING:
    from groundcrew.agents.transcripts.model import FormatName
    from groundcrew.sandbox.grants.builder import PolicyBuilder


class Preset(ABC):
    # A pattern for those of the user's variables that it gets when confined.
    variables: str
    # A pattern for those that it sets for its own commands, one of which may be crew. Each
    # begins with its name.
    session_variables: str
    # Its vendor's hosts, and the variable that names another server in their place.
    hosts: tuple[str, ...]
    base_url_variable = ""
    # Hosts that it calls of its own accord, and works without.
    side_hosts: tuple[str, ...] = ()
    # The folder in which it keeps its settings, below the user's home, and what moves it.
    usual_home: str
    home_variable = ""
    login_file: str
    # The parts of that folder that a confined agent may read, and those that it gets a copy of.
    customisations: tuple[str, ...] = ()
    copied: tuple[str, ...] = ()
    # What stands before the cursor at its empty prompt, and in none of its dialogs.
    prompt_sign = ""
    # The module in `transcripts/` that reads its conversations, if there is one.
    transcript_format: "FormatName | None" = None

    @abstractmethod
    def command(self, launch: Launch, *, reopens: bool, confined: bool) -> str:
        """Shell text, like a profile's `command`, or its `resume` if it `reopens`."""

    def begin_conversation(self, launch: Launch) -> str | None:
        """Its id; None if the CLI chooses that itself."""
        return str(uuid.uuid4())

    @abstractmethod
    def find_conversation(self, launch: Launch) -> str | None:
        """The id of the run's conversation, if the CLI has saved any of it."""

    def transcript_folders(self, launch: Launch, since: float) -> list[Path]:
        """Where the workspace's conversations since then may be, confined or not, among others."""
        return []

    @abstractmethod
    def configure(self, launch: Launch, *, confined: bool) -> dict[str, str]:
        """Writes the settings that `command` relies on, and returns its variables."""

    def whereabouts(self, launch: Launch, *, confined: bool) -> Whereabouts | None:
        """Where `run/signs/` finds what the CLI is doing, if it knows how to read that."""
        return None

    def prepare_unconfined(self, launch: Launch) -> None:  # noqa: B027
        """Changes the user's settings so that no dialog comes up."""

    @abstractmethod
    def prepare_confined(self, launch: Launch, home: Path, sandbox: "PolicyBuilder") -> Path:
        """Fills a private home. Returns the folder of the user's that its conversations go to."""

    def login(self, launch: Launch) -> Login:
        return Login(str(self.users_home(launch) / self.login_file))

    def renewal(self, launch: Launch, argv: list[str], *, expiry: list[str]) -> Renewal | None:
        """It runs on the host, so with no program or settings that an agent could have written."""
        program = process.find_program(argv[0], self.variable(launch, "PATH"))
        home, agents = self.users_home(launch), os.path.realpath(launch.config.worktree_directory)
        if not program or not os.path.isabs(program):
            return None
        if any(is_within(os.path.realpath(path), agents) for path in (program, home)):
            return None
        # With a key among them, it would leave the login alone.
        keys = rf"(?=.*_(KEY|TOKEN)$)({self.variables})"
        dropped = re.compile(f"{keys}|{self.session_variables}|{ANY_SESSION_VARIABLE}")
        environment = {k: v for k, v in os.environ.items() if not dropped.fullmatch(k)}
        if self.variable(launch, self.home_variable):
            environment[self.home_variable] = str(home)
        return Renewal([program, *argv[1:]], environment, expiry)

    def model_apis(self, environment: Mapping[str, str]) -> list[str]:
        own = of_url(environment.get(self.base_url_variable, ""))
        return [*self.hosts, str(own)] if own else list(self.hosts)

    def users_home(self, launch: Launch) -> Path:
        chosen = self.variable(launch, self.home_variable)
        return launch.workspace / chosen if chosen else Path.home() / self.usual_home

    @staticmethod
    def variable(launch: Launch, name: str) -> str | None:
        general = launch.config.settings.workspace.environment
        return (os.environ | general | launch.profile.environment).get(name)

    @staticmethod
    def folders_to_trust(launch: Launch) -> list[str]:
        """Trust in a folder does not reach a git repo below it."""
        return [os.path.realpath(folder) for folder in (launch.workspace, *launch.projects)]

    @staticmethod
    def workspace_name(launch: Launch) -> str:
        return names.file_stem(os.path.realpath(launch.workspace))

    @staticmethod
    def write_settings(launch: Launch, name: str, text: str) -> Path:
        """For this launch. A confined agent can only read it."""
        files.write_script(launch.settings_folder / name, text)
        return launch.settings_folder / name


def read_with_links(part: Path) -> list[Grant]:
    """People link their settings from a repo of dotfiles, one by one too."""
    return read(part, *(filter(Path.is_symlink, part.iterdir()) if part.is_dir() else ()))
