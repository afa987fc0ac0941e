"""What it takes to launch an agent."""

import os
from pathlib import Path

import msgspec

from groundcrew.config.model import Config, ProfileSettings
from groundcrew.foundation import names, untrusted
from groundcrew.git.layout import TaskWorktree
from groundcrew.session.folder import SessionFolder

# Several CLIs set it for their own commands.
ANY_SESSION_VARIABLE = "AI_AGENT"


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
    # The folder that the conversation belongs to, as a path from the workspace.
    start: str = ""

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

    @property
    def settings_folder(self) -> Path:
        return self.folder.path / "agent-settings"

    @property
    def cwd(self) -> Path:
        """Its real path, without following what an agent may have made a link."""
        return Path(os.path.realpath(self.workspace), self.start)

    @property
    def projects(self) -> list[Path]:
        """Where a repo may keep settings for agents: its top, and its `workingDirectory`."""
        root = Path(os.path.realpath(self.workspace))
        return [root / path for checkout in self.checkouts for path in self.folders_of(checkout)]

    @property
    def other_projects(self) -> list[Path]:
        """Those whose instructions a CLI does not find by looking upwards."""
        return [folder for folder in self.projects if not self.cwd.is_relative_to(folder)]

    @property
    def further_folders(self) -> list[Path]:
        """What a CLI needs leave to work in. The workspace is where later repos arrive."""
        return [*self.other_projects, *([self.workspace] if self.start else [])]

    def folders_of(self, checkout: TaskWorktree) -> list[str]:
        """Its top and its `workingDirectory`, as paths from the workspace, if they are there."""
        repo = str(checkout.worktree.relative_to(checkout.workspace))
        settings = self.config.settings.workspace.repositories.get(repo)
        inner = os.path.normpath(f"{repo}/{(settings and settings.working_directory) or ''}")
        paths = dict.fromkeys([repo, inner] if inner.startswith(f"{repo}/") else [repo])
        return [path for path in paths if untrusted.is_folder(self.workspace, path)]


class AgentCommand(msgspec.Struct, frozen=True):
    template: str
    session_id: str | None
    # False if the agent will know nothing of the task but what its prompt says.
    reopens: bool
    start: str = ""
