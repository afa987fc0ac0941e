"""Starts an agent. Its prompt travels in a private file, never on a command line of tmux."""

import os
import re
import shlex
from collections.abc import Mapping

import msgspec

from groundcrew.agents import profiles, script
from groundcrew.agents.command import preset_of, without_parent_agent
from groundcrew.agents.model import AgentCommand, Launch
from groundcrew.config.model import Config
from groundcrew.foundation import files, places, process, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox import guests
from groundcrew.sandbox.git import shared
from groundcrew.sandbox.runners import runner
from groundcrew.session import signs, wrapper

# These describe the terminal or the shell that crew ran in, or bash will not have them set.
_NOT_HANDED_ON = re.compile(
    r"TERM|TMUX|TMUX_PANE|COLUMNS|LINES|PWD|OLDPWD|SHLVL|_|(SHELL|BASH)OPTS|E?UID|PPID"
    r"|BASH_VERSINFO|GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR)"
)


def start_session(launch: Launch, command: AgentCommand, prompt: str) -> None:
    environment = environment_of(launch)
    launch = msgspec.structs.replace(launch, start=command.start, session_id=command.session_id)
    if program := script.missing_program(command.template, environment["PATH"], str(launch.cwd)):
        raise CrewError(profiles.not_found(program, launch.profile_name))
    values = {"prompt": prompt, "model": launch.profile.model, "sessionId": command.session_id}
    agent_script = script.render(command.template, {k: v or "" for k, v in values.items()})
    guests.close_all(launch.slug)
    argv, environment = furnish(launch, command, agent_script, environment)
    wrapper.start(launch.slug, launch.run_id, launch.workspace, argv, environment)


def furnish(
    launch: Launch, command: AgentCommand, agent_script: str, environment: dict[str, str]
) -> tuple[list[str], dict[str, str]]:
    """Writes the session's files. Gives what runs the script, and the environment of that."""
    folder = launch.folder
    folder.make_ready()
    enter = f"cd {shlex.quote(str(launch.cwd))} || exit\n" if command.start else ""
    files.write_script(folder.agent_script, enter + agent_script)
    untrusted.delete(launch.settings_folder)
    if (preset := preset_of(launch)) and not launch.profile.command:
        environment |= preset.configure(launch, confined=runner.is_on())
        if where := preset.whereabouts(launch, confined=runner.is_on()):
            files.write_json(folder.whereabouts, where, durable=False)
        if preset.home_variable in environment:  # a relative one starts at the workspace
            environment[preset.home_variable] = str(preset.users_home(launch))
    if runner.is_on():
        from groundcrew.agents import confine

        shim = confine.crew_shim(launch)
        argv = confine.supervisor_command(launch, command, environment)
        # The supervisor runs the agent's crew commands, which need all that this crew has.
        environment = _handed_on(os.environ) | _pinned(launch.config)
    else:
        _unconfine(launch)
        shim, argv = _crew_shim(launch.config), ["/bin/sh", str(folder.agent_script)]
    files.write_script(
        folder.bin / "crew", f"#!/bin/sh\n{signs.shortcut(folder)}{shim}", mode=0o700
    )
    return argv, environment


def _unconfine(launch: Launch) -> None:
    if preset := preset_of(launch):
        preset.prepare_unconfined(launch)
        preset.login(launch).renew_if_due()  # or each of several would try at once
    for checkout in filter(shared.was_confined, launch.checkouts):
        from groundcrew.sandbox.git import worktrees

        worktrees.unconfine(checkout, launch.config.settings.git)


def environment_of(launch: Launch) -> dict[str, str]:
    inherited = dict(os.environ)
    if runner.is_on():
        from groundcrew.agents import confine

        inherited = confine.inherited_environment(launch)
    environment = (
        _handed_on(inherited)
        | launch.config.settings.workspace.environment
        | launch.profile.environment
        | {"GROUNDCREW_WORKSPACE": str(launch.workspace), "GROUNDCREW_TASK_ID": launch.task_id}
    )
    return environment | {"PATH": f"{launch.folder.bin}:{environment.get('PATH', os.defpath)}"}


def _handed_on(variables: Mapping[str, str]) -> dict[str, str]:
    own = without_parent_agent(variables)
    return {name: value for name, value in own.items() if not _NOT_HANDED_ON.fullmatch(name)}


def _pinned(config: Config) -> dict[str, str]:
    return {
        "GROUNDCREW_CONFIG": str(config.file),
        "XDG_CONFIG_HOME": str(places.config_home().parent),
        "XDG_STATE_HOME": str(places.state_home().parent),
    }


def _crew_shim(config: Config) -> str:
    """This very crew, with its config and state, whatever the agent's folder and variables."""
    crew = shlex.join(process.own_python("-m", "groundcrew"))
    return f'{wrapper.exports(_pinned(config))}exec {crew} "$@"\n'
