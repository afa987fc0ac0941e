"""What crew must know of an agent CLI. Each file in `presets/` has a subclass, as its `PRESET`."""

import os
import re
import uuid
from abc import ABC, abstractmethod
from collections.abc import Mapping
from pathlib import Path

from groundcrew.agents.model import Launch
from groundcrew.sandbox.network.hosts import of_url


class Preset(ABC):
    # Those of the user's variables that it gets when confined.
    variables: re.Pattern[str]
    # Its vendor's hosts, and the variable that names another server in their place.
    hosts: tuple[str, ...]
    base_url_variable: str
    # The folder in which it keeps its settings, below the user's home, and what moves it.
    usual_home: str
    home_variable: str
    login_file: str
    # The parts of that folder that a confined agent may read.
    customisations: tuple[str, ...]

    @abstractmethod
    def command(self, launch: Launch, *, reopens: bool, confined: bool) -> str:
        """Shell text, like a profile's `command`, or its `resume` if it `reopens`."""

    def begin_conversation(self, launch: Launch) -> str | None:
        """Its id; None if the CLI chooses that itself."""
        return str(uuid.uuid4())

    @abstractmethod
    def find_conversation(self, launch: Launch) -> str | None:
        """The id of the run's conversation, if the CLI has saved any of it."""

    @abstractmethod
    def prepare_unconfined(self, launch: Launch) -> None:
        """Changes the user's settings so that no dialog comes up."""

    @abstractmethod
    def prepare_confined(self, launch: Launch, home: Path) -> tuple[Path, dict[str, str]]:
        """Fills a private home.

        Returns the folder of the user's that its conversations go to, and more variables for it.
        """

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
        folders = (launch.workspace, *(checkout.worktree for checkout in launch.checkouts))
        return [os.path.realpath(folder) for folder in folders]
