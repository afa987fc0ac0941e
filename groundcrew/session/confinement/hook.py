"""A prepare hook's sandbox: its worktree and the agents' network, and no credentials."""

import os
from pathlib import Path

from groundcrew import names, process, untrusted
from groundcrew.config.model import Config
from groundcrew.log import Log
from groundcrew.sandbox import once
from groundcrew.sandbox.denials import Denials
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.sandbox.network import AgentNetwork, Rules
from groundcrew.session.confinement import agent, clone, variables
from groundcrew.session.confinement.outfit import Outfit
from groundcrew.session.model import Checkout


def run_confined(
    run: once.Run, config: Config, task_id: str, checkout: Checkout, argv: list[str]
) -> process.Finished:
    slug = names.slug_of(task_id)
    folder = SandboxFolder(slug).session / f"hook-{os.urandom(4).hex()}"
    (folder / "temp").mkdir(mode=0o700, parents=True)
    try:
        environment = variables.allowed() | config.settings.workspace.environment
        outfit = Outfit(config, environment, folder / "kit", folder / "temp")
        # A running agent goes first, so that the clone is readied only once, and before it is in.
        if not agent.admit(config, task_id, checkout):
            clone.prepare(checkout, config.settings.git.remote)
        outfit.grants += clone.grants(checkout, config.settings.git.remote, outfit.kit)
        way = clone.way_to(checkout)
        return once.online(
            run,
            outfit.policy(way[-1], _identity_of(way)),
            argv,
            outfit.variables(),
            network=AgentNetwork(Rules(str(config.file), config.settings.sandbox)),
            denials=Denials(Log("sandbox", taskId=task_id), slug),
            advice=f"To allow a host, add it to sandbox.additionalNetwork in {config.file}.",
        )
    finally:
        clone.shared(checkout, config.settings.git.remote).tend()
        untrusted.delete(folder)


def _identity_of(way: list[Path]) -> str:
    """Of the last folder, reached by no link: the task's agent may be at work around it."""
    descriptor = os.open(way[0].parent, os.O_RDONLY)
    try:
        for folder in way:
            above = descriptor
            descriptor = os.open(folder.name, os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=above)
            os.close(above)
        found = os.fstat(descriptor)
        return f"{found.st_dev}:{found.st_ino}"
    finally:
        os.close(descriptor)
