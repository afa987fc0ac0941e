"""Looks at this machine on behalf of the plan, which may not. It looks only when it is asked."""

from functools import cache

from groundcrew.config.model import Config
from groundcrew.workspace import marker, repos
from groundcrew.workspace.model import workspace_for


class Machine:
    """Serves one poll, and keeps the answers that many tasks share."""

    def __init__(self, config: Config) -> None:
        self.config = config
        self.repo_name_problem = cache(lambda repo: repos.name_problem(repo, config))
        self.is_cloned = cache(lambda repo: repos.is_cloned(config.base_directory, repo))
        self.profile_problems = cache(self._profile_problems)

    def workspace_owner(self, task_id: str) -> str | None:
        """The task that has left its marker where this one's workspace would go."""
        found = marker.read(workspace_for(self.config, task_id).directory)
        return found.task_id if found else None

    def _profile_problems(self, name: str) -> tuple[str | None, str | None]:
        """What is wrong with its config, and why its launch would fail."""
        from groundcrew.agents.profiles import config_problem, launch_problem

        return config_problem(self.config, name), launch_problem(self.config, name)
