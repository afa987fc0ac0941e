"""The command that starts a profile's agent, or reopens its conversation."""

import os
import re
import uuid
from collections.abc import Mapping
from importlib import import_module
from typing import TYPE_CHECKING

import msgspec

from groundcrew.agents import script
from groundcrew.agents.model import ANY_SESSION_VARIABLE, AgentCommand, Launch
from groundcrew.agents.profiles import program_of
from groundcrew.config.model import PRESET_NAMES
from groundcrew.foundation import untrusted
from groundcrew.sandbox.runners import runner

if TYPE_CHECKING:
    from groundcrew.agents.preset import Preset


def preset_of(launch: Launch) -> "Preset | None":
    """The CLI that the profile starts. A command of the user's own needs its login too."""
    if launch.guest:
        return None
    program = script.first_program(program_of(launch.profile_name, launch.profile)) or ""
    name = launch.profile.preset or os.path.basename(program)
    return _load(name) if name in PRESET_NAMES else None


def every_preset() -> "list[Preset]":
    return [_load(name) for name in PRESET_NAMES]


def model_apis(preset: "Preset | None", environment: Mapping[str, str]) -> list[str]:
    """The hosts of its vendor. An agent that crew does not know may use any vendor."""
    return [api for it in _candidates(preset) for api in it.model_apis(environment)]


def side_hosts(preset: "Preset | None") -> list[str]:
    return [host for it in _candidates(preset) for host in it.side_hosts]


def without_parent_agent(variables: Mapping[str, str]) -> dict[str, str]:
    """Where an agent CLI ran crew, the next would take itself for a part of that session."""
    return {name: value for name, value in variables.items() if not _is_of_a_session(name)}


def agent_command(launch: Launch) -> AgentCommand:
    profile, confined = launch.profile, runner.is_on()
    preset = preset_of(launch)
    if profile.command or preset is None:
        if launch.resuming and profile.resume and launch.session_id:
            return AgentCommand(profile.resume, launch.session_id, reopens=True)
        template = program_of(launch.profile_name, profile)
        return AgentCommand(template, str(uuid.uuid4()), reopens=False)
    # A CLI reopens a conversation only in the folder where it began.
    can_return = not launch.start or untrusted.is_folder(launch.workspace, launch.start)
    if launch.resuming and can_return and (conversation := preset.find_conversation(launch)):
        template = profile.resume or preset.command(launch, reopens=True, confined=confined)
        return AgentCommand(template, conversation, reopens=True, start=launch.start)
    launch = msgspec.structs.replace(launch, start=_best_start(launch))
    template = preset.command(launch, reopens=False, confined=confined)
    conversation = preset.begin_conversation(launch)
    return AgentCommand(template, conversation, reopens=False, start=launch.start)


def _best_start(launch: Launch) -> str:
    """In the repo, if there is just one, since only there does a CLI load all its settings."""
    folders = launch.folders_of(launch.checkouts[0]) if len(launch.checkouts) == 1 else []
    return folders[-1] if folders else ""


def _is_of_a_session(variable: str) -> bool:
    owner = next((name for name in PRESET_NAMES if variable.startswith(name.upper())), None)
    if owner is None:
        return variable == ANY_SESSION_VARIABLE
    return re.fullmatch(_load(owner).session_variables, variable) is not None


def _candidates(preset: "Preset | None") -> "list[Preset]":
    return [preset] if preset else every_preset()


def _load(name: str) -> "Preset":
    preset: Preset = import_module(f"groundcrew.agents.presets.{name}").PRESET
    return preset
