"""A prepare hook's sandbox: its worktree and the agents' network, and no credentials."""

import os
from functools import partial
from pathlib import Path

from groundcrew.config.model import Config
from groundcrew.foundation import names, process, untrusted
from groundcrew.foundation.log import Log
from groundcrew.git.layout import TaskWorktree
from groundcrew.sandbox import to_completion
from groundcrew.sandbox.caches import filling
from groundcrew.sandbox.folder import SandboxFolder, home_in
from groundcrew.sandbox.git import access, shared, worktrees
from groundcrew.sandbox.grants import variables
from groundcrew.sandbox.grants.builder import PolicyBuilder
from groundcrew.sandbox.network.allowed import AgentNetwork, Rules
from groundcrew.sandbox.network.denials import Denials


def run_confined(
    run: to_completion.Run,
    config: Config,
    task_id: str,
    checkout: TaskWorktree,
    argv: list[str],
    model_apis: list[str],
    *,
    is_pristine: bool = False,
) -> process.Finished:
    """The worktree `is_pristine` if no agent has had a hand in it. Its caches are then shared."""
    slug, home = names.slug_of(task_id), home_in(checkout.workspace)
    access.require_no_links(home.parent)
    run_in = partial(_run_in, run, config, task_id, checkout, argv, model_apis)
    with filling.new_layer(slug, checkout.common, home, is_shared=is_pristine) as layer:
        if layer is None:
            return run_in(None if SandboxFolder(slug).socket.exists() else home, [])
        finished = run_in(layer.folder, layer.below)
        if finished.ok:
            layer.keep()
        return finished


def _run_in(
    run: to_completion.Run,
    config: Config,
    task_id: str,
    checkout: TaskWorktree,
    argv: list[str],
    model_apis: list[str],
    home: Path | None,
    layers: list[str],
) -> process.Finished:
    """With no `home`, it gets one that is thrown away."""
    slug = names.slug_of(task_id)
    folder = SandboxFolder(slug).session / f"hook-{os.urandom(4).hex()}"
    # A running agent goes first, so that the repository is readied only once, and before it is in.
    is_agents = worktrees.admit(config, task_id, checkout)
    private = None if is_agents else worktrees.prepare(checkout, config.settings.git)
    (folder / "temp").mkdir(mode=0o700, parents=True)
    try:
        environment = variables.allowed() | config.settings.workspace.environment
        home = home or folder / "home"
        builder = PolicyBuilder(config, environment, folder / "kit", folder / "temp", home)
        builder.layers = layers
        builder.grants += access.grants(checkout, builder.kit)
        way = access.way_to(checkout)
        return to_completion.run_online(
            run,
            builder.policy(way[-1], _identity_of(way), for_hook=True),
            argv,
            builder.variables(),
            network=AgentNetwork(Rules(str(config.file), config.settings.sandbox, model_apis)),
            denials=Denials(Log("sandbox", taskId=task_id), slug),
            advice=f"To allow a host, add it to sandbox.additionalNetwork in {config.file}.",
        )
    finally:
        shared.hand_in(checkout, config.settings.git)
        if private:
            access.point_back(private)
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
