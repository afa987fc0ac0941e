"""What must hold before a run's agent is launched again."""

from groundcrew.agents.profiles import config_problem, launch_problem
from groundcrew.config.model import Config
from groundcrew.dispatch import neighbours
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.foundation.errors import CrewError
from groundcrew.run.record import Record


def take_workspace(config: Config, record: Record) -> None:
    workspace = workspace_of(config, record)
    for folder in (workspace.directory, *map(workspace.worktree, record.repos)):
        if not folder.is_dir():
            raise CrewError(
                f"{record.task_id} has no worktree to resume in: {folder} is missing. Run "
                f"`crew cleanup {record.task_id}`, then `crew start {record.task_id}`."
            )
    neighbours.take(workspace, record.repos)


def require_agent(config: Config, name: str, *, fresh: bool, message: str | None) -> None:
    profile = config.agents.profiles.get(name)
    if profile is None:
        raise CrewError(f'{config.file} no longer has the agent profile "{name}". Put it back.')
    if problem := config_problem(config, name) or launch_problem(config, name):
        raise CrewError(problem)
    key = "resume" if profile.resume and not fresh else "command"
    template = getattr(profile, key)
    if message and template and "{{prompt}}" not in template.replace(" ", ""):
        raise CrewError(
            f"agents.profiles.{name}.{key} has no {{{{prompt}}}}, so the message would be lost. "
            f"Add it{', or start a new conversation with --fresh' if key == 'resume' else ''}."
        )
