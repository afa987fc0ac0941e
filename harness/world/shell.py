"""A shell in a world, for a person: after `--keep`, or at `--pause`."""

import shlex

from .files import write_launcher
from .world import World

PROMPT = "(world) $ "


def shell_script(world: World) -> str:
    """It has the world's folder, variables and programs as they are now."""
    conveniences = world.root / "shell-bin"
    for name, command in world.shell_commands().items():
        write_launcher(conveniences / name, command)
    path = ":".join(filter(None, [str(conveniences), world.env.get("PATH")]))
    variables = {**world.env, "PATH": path, "PS1": PROMPT}
    enter = ["env", "-i", *(f"{name}={value}" for name, value in variables.items()), "/bin/sh"]
    return f'#!/bin/sh\ncd {shlex.quote(str(world.cwd))}\nexec {shlex.join(enter)} "$@"\n'
