"""What can be told of a profile before a task is claimed for it."""

import os

from groundcrew.agents import prompts, script
from groundcrew.config.model import Config, ProfileSettings
from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox.network import hosts


def program_of(name: str, profile: ProfileSettings) -> str:
    """Shell text whose first word is the agent's executable."""
    return profile.command or profile.preset or name


def launch_problem(config: Config, name: str) -> str | None:
    """Why a launch would not find the profile's executable, if it would not."""
    profile = config.agents.profiles[name]
    variables = os.environ | config.settings.workspace.environment | profile.environment
    program = script.missing_program(program_of(name, profile), variables.get("PATH", os.defpath))
    return not_found(program, name) if program else None


def config_problem(config: Config, name: str) -> str | None:
    """A mistake in the config that would fail every launch of the profile."""
    try:
        prompts.template_of(config)
    except CrewError as error:
        return str(error)
    profile = config.agents.profiles[name]
    for key, template in (("command", profile.command), ("resume", profile.resume)):
        try:
            script.render(template or "", {})
        except CrewError as error:
            return f"{config.file}: agents.profiles.{name}.{key}: {error}"
    return _network_problem(config)


def not_found(program: str, profile_name: str) -> str:
    return (
        f"the agent executable {program} was not found. Install it, or correct "
        f"agents.profiles.{profile_name}.command."
    )


def _network_problem(config: Config) -> str | None:
    settings = config.settings.sandbox
    lists = {"network": settings.network or [], "additionalNetwork": settings.additional_network}
    for key, entries in lists.items():
        for entry in entries:
            if hosts.parse(entry) is None:
                return (
                    f'{config.file}: sandbox.{key} has "{entry}". Write host, *.host or host:port, '
                    "with no scheme and no path."
                )
    return None
