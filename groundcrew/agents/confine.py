"""An agent's sandbox, as its supervisor is to start it."""

import os
import re
import shlex
from pathlib import Path

from groundcrew.agents import script
from groundcrew.agents.command import model_apis, preset_of, side_hosts
from groundcrew.agents.model import AgentCommand, Launch
from groundcrew.agents.preset import Preset, read_with_links
from groundcrew.config import locate
from groundcrew.foundation import files, process
from groundcrew.foundation.errors import blaming
from groundcrew.sandbox import inside
from groundcrew.sandbox.caches import store
from groundcrew.sandbox.folder import SandboxFolder, home_in, save
from groundcrew.sandbox.git import access, worktrees
from groundcrew.sandbox.grants import gh, identity, machine, variables
from groundcrew.sandbox.grants.builder import PolicyBuilder
from groundcrew.sandbox.inside import ask
from groundcrew.sandbox.network.allowed import Rules
from groundcrew.sandbox.policy import is_within, read, write
from groundcrew.sandbox.supervisor.settings import SupervisorSettings

# Where several CLIs look for the user's skills.
_SHARED_SKILLS = ".agents/skills"


def crew_shim(launch: Launch) -> str:
    """It works whatever the agent does to its variables."""
    socket = shlex.quote(str(SandboxFolder(launch.session).socket))
    client = shlex.join([*inside.command("ask"), "crew"])
    return f'export {ask.VARIABLE}={socket}\nexec {client} "$@"\n'


def inherited_environment(launch: Launch) -> dict[str, str]:
    preset = preset_of(launch)
    presets_own = filter(re.compile(preset.variables).fullmatch, os.environ) if preset else ()
    return variables.allowed([*variables.IDENTITY, *presets_own, *launch.profile.pass_environment])


def supervisor_command(
    launch: Launch, command: AgentCommand, environment: dict[str, str]
) -> list[str]:
    config, folder = launch.config, SandboxFolder(launch.session)
    folder.renew()
    environment = environment | {ask.VARIABLE: str(folder.socket)}
    home = folder.path / "home" if launch.is_beside else home_in(launch.workspace)
    builder = PolicyBuilder(config, environment, folder.kit, folder.temp, home)
    builder.shows_git_logins = "https" in launch.profile.pass_logins
    builder.layers = store.under_home_of(launch.slug)
    builder.sockets.append(str(folder.socket))
    builder.grants += read(launch.folder.bin, launch.folder.agent_script, launch.settings_folder)
    builder.grants += write(launch.folder.signs)
    program = os.path.expanduser(script.first_program(command.template) or "")
    if os.path.isabs(program) and not is_within(program, str(config.worktree_directory)):
        builder.grants += machine.program(program)
    identity.equip(builder, launch.profile.pass_logins)

    gh_login = None
    if "gh" in launch.profile.pass_logins:
        gh.give_login(builder)
    else:
        gh_login = gh.lead_to_gate(builder, folder)

    marker = launch.workspace.parent.resolve() / launch.workspace.name / locate.MARKER_PATH
    access.require_no_links(marker.parent)
    builder.grants += write(launch.workspace) + read(marker.parent)
    for checkout in launch.checkouts:
        if not launch.is_beside:
            with blaming(str(checkout.worktree.relative_to(checkout.workspace))):
                worktrees.prepare(checkout, config.settings.git)
        builder.grants += worktrees.share(checkout, config.settings.git, folder)

    preset = preset_of(launch)
    if preset:
        _furnish_home(preset, launch, builder, folder.agent_home)
    network = Rules(str(config.file), config.settings.sandbox, model_apis(preset, environment))
    network.refresh()  # now, so that the supervisor need not load a parser unless the file changes
    settings = SupervisorSettings(
        task_id=launch.task_id,
        run_id=launch.run_id,
        argv=["/bin/sh", str(launch.folder.agent_script)],
        policy=builder.policy(launch.workspace),
        environment=builder.variables(),
        log_file=str(config.log_file),
        network=network,
        is_beside=launch.is_beside,
        passed_logins=list(launch.profile.pass_logins),
        side_hosts=side_hosts(preset),
        gh=gh_login,
        login=preset.login(launch) if preset else None,
        login_copy=preset.login_file if preset else "",
    )
    save(folder.settings, settings)
    return process.own_python("-m", "groundcrew.sandbox", launch.session)


def _furnish_home(preset: Preset, launch: Launch, builder: PolicyBuilder, home: Path) -> None:
    """It lasts one launch, so nothing written there can make the CLI run code at its next start."""
    users = preset.users_home(launch)
    home.mkdir(mode=0o700)
    builder.grants += read_with_links(Path.home() / _SHARED_SKILLS)
    for name in preset.customisations:
        if (part := users / name).exists():
            (home / name).parent.mkdir(exist_ok=True)
            (home / name).symlink_to(part)
            builder.grants += read_with_links(part)
    for name in preset.copied:
        if (part := users / name).is_file():
            files.write_atomically(home / name, part.read_bytes(), durable=False)
    conversations = preset.prepare_confined(launch, home, builder)
    conversations.mkdir(mode=0o700, parents=True, exist_ok=True)
    builder.grants += write(home, conversations)
    if preset.home_variable:
        builder.environment[preset.home_variable] = str(home)
