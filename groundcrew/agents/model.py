"""What it takes to launch an agent."""

from pathlib import Path

import msgspec

from groundcrew.config.model import Config, ProfileSettings
from groundcrew.foundation import names
from groundcrew.git.layout import TaskWorktree
from groundcrew.session.folder import SessionFolder


class Launch(msgspec.Struct, frozen=True, kw_only=True):
    config: Config
    task_id: str
    run_id: str
    profile_name: str
    workspace: Path
    checkouts: list[TaskWorktree]
    # Whether to reopen the run's conversation, and its id if that is known.
    resuming: bool = False
    session_id: str | None = None
    # The name of a sandbox that is not the agent's, and whether the task has another one open.
    guest: str | None = None
    is_beside: bool = False

    @property
    def slug(self) -> str:
        return names.slug_of(self.task_id)

    @property
    def session(self) -> str:
        return f"{self.slug}/{self.guest}" if self.guest else self.slug

    @property
    def folder(self) -> SessionFolder:
        return SessionFolder(self.session)

    @property
    def profile(self) -> ProfileSettings:
        """A guest may come after the profile has left the config."""
        return self.config.agents.profiles.get(self.profile_name) or ProfileSettings()


class AgentCommand(msgspec.Struct, frozen=True):
    template: str
    session_id: str | None
    # False if the agent will know nothing of the task but what its prompt says.
    reopens: bool
