"""The command that starts a profile's agent, or reopens its conversation."""

import uuid

from groundcrew.config.model import ProfileSettings
from groundcrew.session.model import AgentCommand, Launch


def program_of(name: str, profile: ProfileSettings) -> str:
    """Shell text whose first word is the agent's executable."""
    return profile.command or profile.preset or name


def agent_command(launch: Launch) -> AgentCommand:
    profile = launch.profile
    if launch.reopen and profile.resume:
        return AgentCommand(profile.resume, launch.reopen, reopens=True)
    template = profile.command or f"{program_of(launch.profile_name, profile)} -- {{{{prompt}}}}"
    return AgentCommand(template, str(uuid.uuid4()), reopens=False)
