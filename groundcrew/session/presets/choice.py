"""The command that starts a profile's agent, or reopens its conversation."""

import os
import uuid

from groundcrew.config.model import ProfileSettings
from groundcrew.sandbox import runner
from groundcrew.session import script
from groundcrew.session.model import AgentCommand, Launch
from groundcrew.session.presets.base import Preset


def of(name: str, profile: ProfileSettings) -> Preset | None:
    """The CLI that the profile starts. A command of the user's own needs its login too."""
    program = os.path.basename(script.first_program(program_of(name, profile)) or "")
    match profile.preset or program:
        case "claude":
            from groundcrew.session.presets.claude import Claude

            return Claude()
        case "codex":
            from groundcrew.session.presets.codex import Codex

            return Codex()
    return None


def program_of(name: str, profile: ProfileSettings) -> str:
    """Shell text whose first word is the agent's executable."""
    return profile.command or profile.preset or name


def agent_command(launch: Launch) -> AgentCommand:
    profile, confined = launch.profile, runner.is_on()
    preset = of(launch.profile_name, profile)
    if preset and not confined:
        preset.prepare_unconfined(launch)
    if profile.command or preset is None:
        if launch.resuming and profile.resume and launch.session_id:
            return AgentCommand(profile.resume, launch.session_id, reopens=True)
        template = program_of(launch.profile_name, profile)
        return AgentCommand(template, str(uuid.uuid4()), reopens=False)
    if launch.resuming and (conversation := preset.find_conversation(launch)):
        template = profile.resume or preset.resume(launch, confined=confined)
        return AgentCommand(template, conversation, reopens=True)
    template = preset.start(launch, confined=confined)
    return AgentCommand(template, preset.begin_conversation(launch), reopens=False)
