"""An agent's sandbox: at its launch, and when a repo is added."""

import os
import shlex
from pathlib import Path

from groundcrew import names, process
from groundcrew.config import locate
from groundcrew.config.model import Config
from groundcrew.log import Log
from groundcrew.sandbox import hosts, inside, live, machine, runner
from groundcrew.sandbox.folder import SandboxFolder, save
from groundcrew.sandbox.inside import ask
from groundcrew.sandbox.network import Rules
from groundcrew.sandbox.orders import Orders
from groundcrew.sandbox.policy import Grant, is_within, read, write
from groundcrew.session import script
from groundcrew.session.confinement import clone, identity, variables
from groundcrew.session.confinement.outfit import Outfit
from groundcrew.session.model import AgentCommand, Checkout, Launch
from groundcrew.session.presets import choice, home


def crew_shim(launch: Launch) -> str:
    """It works whatever the agent does to its variables."""
    socket = shlex.quote(str(SandboxFolder(launch.slug).socket))
    client = shlex.join([*inside.command("ask"), "crew"])
    return f'#!/bin/sh\nexport {ask.VARIABLE}={socket}\nexec {client} "$@"\n'


def inherited_environment(launch: Launch) -> dict[str, str]:
    preset = choice.of(launch.profile_name, launch.profile)
    presets_own = filter(preset.variables.fullmatch, os.environ) if preset else ()
    return variables.allowed([*variables.IDENTITY, *presets_own, *launch.profile.pass_environment])


def supervisor_command(
    launch: Launch, command: AgentCommand, environment: dict[str, str]
) -> list[str]:
    config, folder = launch.config, SandboxFolder(launch.slug)
    folder.renew()
    environment = environment | {ask.VARIABLE: str(folder.socket)}
    outfit = Outfit(config, environment, folder.kit, folder.temp)
    outfit.sockets.append(str(folder.socket))
    outfit.grants += read(launch.folder.bin, launch.folder.agent_script)
    program = os.path.expanduser(script.first_program(command.template) or "")
    if os.path.isabs(program) and not is_within(program, str(config.worktree_directory)):
        outfit.grants += machine.program(program)
    identity.equip(outfit)

    marker = launch.workspace.parent.resolve() / launch.workspace.name / locate.MARKER_PATH
    clone.require_no_links(marker.parent)
    outfit.grants += write(launch.workspace) + read(marker.parent)
    remote = config.settings.git.remote
    for checkout in launch.checkouts:
        clone.prepare(checkout, remote)
        outfit.grants += _grants_for(checkout, remote, folder)
        save(_note(folder, checkout), clone.shared(checkout, remote))

    preset = choice.of(launch.profile_name, launch.profile)
    logins = [home.furnish(preset, launch, outfit, folder.agent_home)] if preset else []
    orders = Orders(
        task_id=launch.task_id,
        run_id=launch.run_id,
        argv=["/bin/sh", str(launch.folder.agent_script)],
        environment=outfit.variables(),
        policy=outfit.policy(launch.workspace),
        log_file=str(config.log_file),
        network=_network_rules(config, environment),
        logins=logins,
    )
    save(folder.orders, orders)
    return process.own_python("-m", "groundcrew.sandbox", launch.slug)


def admit(config: Config, task_id: str, checkout: Checkout) -> bool:
    """Lets the task's running agent commit in a worktree. Says whether there is such an agent."""
    folder, remote = SandboxFolder(names.slug_of(task_id)), config.settings.git.remote
    if not runner.HAS_NAMESPACES and folder.socket.exists():
        advice = f"to commit in {checkout.worktree}, {task_id} must be paused and resumed"
        Log("sandbox").warn("restart_needed", advice, taskId=task_id)
    with live.mounts_of(folder) as mounts:
        if mounts is not None and not _note(folder, checkout).exists():
            clone.prepare(checkout, remote)
            live.grant(mounts, _grants_for(checkout, remote, folder))
            save(_note(folder, checkout), clone.shared(checkout, remote))
        return mounts is not None


def _grants_for(checkout: Checkout, remote: str, folder: SandboxFolder) -> list[Grant]:
    # As mount points, the folders above a worktree can be neither renamed nor replaced by a link.
    return write(*clone.way_to(checkout)[:-1]) + clone.grants(checkout, remote, folder.kit)


def _network_rules(config: Config, environment: dict[str, str]) -> Rules:
    base_urls = (environment.get(name, "") for name in ("ANTHROPIC_BASE_URL", "OPENAI_BASE_URL"))
    own_model_apis = [str(host) for url in base_urls if (host := hosts.of_url(url))]
    rules = Rules(str(config.file), config.settings.sandbox, own_model_apis)
    rules.refresh()  # now, so that the supervisor need not load a parser unless the file changes
    return rules


def _note(folder: SandboxFolder, checkout: Checkout) -> Path:
    """Differs for a worktree that was rolled back and made again."""
    made = os.lstat(checkout.private / "gitdir").st_mtime_ns if checkout.private else 0
    return folder.clones / f"{names.file_stem(str(checkout.worktree))}-{made}"
