"""The command that starts a profile's agent, or reopens its conversation."""

import os
import uuid
from collections.abc import Mapping
from importlib import import_module

from groundcrew.agents import script
from groundcrew.agents.model import AgentCommand, Launch
from groundcrew.agents.preset import Preset
from groundcrew.agents.profiles import program_of
from groundcrew.config.model import PRESET_NAMES
from groundcrew.sandbox.runners import runner


def preset_of(launch: Launch) -> Preset | None:
    """The CLI that the profile starts. A command of the user's own needs its login too."""
    if launch.guest:
        return None
    program = script.first_program(program_of(launch.profile_name, launch.profile)) or ""
    name = launch.profile.preset or os.path.basename(program)
    return _load(name) if name in PRESET_NAMES else None


def model_apis(preset: Preset | None, environment: Mapping[str, str]) -> list[str]:
    """The hosts of its vendor. An agent that crew does not know may use any vendor."""
    presets = [preset] if preset else map(_load, PRESET_NAMES)
    return [api for it in presets for api in it.model_apis(environment)]


def agent_command(launch: Launch) -> AgentCommand:
    profile, confined = launch.profile, runner.is_on()
    preset = preset_of(launch)
    if preset and not confined:
        preset.prepare_unconfined(launch)
    if profile.command or preset is None:
        if launch.resuming and profile.resume and launch.session_id:
            return AgentCommand(profile.resume, launch.session_id, reopens=True)
        template = program_of(launch.profile_name, profile)
        return AgentCommand(template, str(uuid.uuid4()), reopens=False)
    if launch.resuming and (conversation := preset.find_conversation(launch)):
        template = profile.resume or preset.command(launch, reopens=True, confined=confined)
        return AgentCommand(template, conversation, reopens=True)
    template = preset.command(launch, reopens=False, confined=confined)
    return AgentCommand(template, preset.begin_conversation(launch), reopens=False)


def _load(name: str) -> Preset:
    preset: Preset = import_module(f"groundcrew.agents.presets.{name}").PRESET
    return preset
