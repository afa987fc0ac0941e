"""Remotes that are folders of this machine. Git's own server does the reading and writing."""

import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path
from urllib.parse import unquote

from groundcrew import git
from groundcrew.foundation import files
from groundcrew.git import layout
from groundcrew.sandbox.git import hooks
from groundcrew.sandbox.grants import machine, variables
from groundcrew.sandbox.policy import Policy, hide, read
from groundcrew.sandbox.runners import runner

# Neither `scheme://…` nor `host:path`.
_PATH = re.compile(r"[^:]*(/.*)?")
_SERVING = (
    "transfer.hideRefs=refs/groundcrew",
    "receive.fsckObjects=true",
    # Else a push could change the files of a checkout, and its hooks may be among them.
    "receive.denyCurrentBranch=refuse",
    "receive.denyDeleteCurrent=refuse",
)
_PUSH_HOOKS = (
    *("pre-receive", "update", "proc-receive", "reference-transaction"),
    *("post-receive", "post-update"),
)


def path_of(url: str) -> str | None:
    """As git gives it to a server. None for any other kind of URL."""
    if url.startswith("file://"):
        return "/" + unquote(url.removeprefix("file://")).partition("/")[2]
    return url if "://" not in url and _PATH.fullmatch(url) else None


def git_folder(clone: Path, path: str) -> Path | None:
    """The one that the user's own git would reach there."""
    named = clone / os.path.expanduser(path)
    for place in (named, Path(f"{named}.git")):
        is_bare = (place / "HEAD").is_file()
        if folder := layout.common_folder(place) or (place.resolve() if is_bare else None):
            return folder
    return None


def server(
    service: str, folder: Path, workspaces: Path, scratch: Path, protocol: str = ""
) -> list[str]:
    """The command, but for the folder as its last word. It needs `scratch` while it runs."""
    serving = git.Git(Path("/"), {}).with_settings(*_SERVING)
    if service == "receive-pack":
        serving = serving.with_settings(*_hooks(folder, workspaces, scratch))
    environment = variables.allowed(["GIT_CONFIG_GLOBAL"]) | {"GIT_PROTOCOL": protocol}
    assignments = (f"{name}={value}" for name, value in environment.items())
    return ["/usr/bin/env", "-i", *assignments, *map(str, serving.argv(service))]


def _hooks(folder: Path, workspaces: Path, scratch: Path) -> Iterator[str]:
    """The remote's hooks may refuse a push. They may run what was pushed, so they only read."""
    config = git.clone_config(folder)
    own = folder / os.path.expanduser(config.get("core.hookspath", "hooks"))
    scripts = [own / name for name in _PUSH_HOOKS if os.access(own / name, os.X_OK)]
    commands = {hook: config[f"{hook}.command"] for hook in git.config_hooks(folder)}
    if not (scripts or commands):
        return
    if not runner.is_on():
        yield f"core.hooksPath={own}"
        return
    real = [script.resolve() for script in scripts]
    grants = [
        *machine.readable(os.environ, untrusted=str(workspaces)),
        *hooks.needs(real, list(commands.values()), scripts),
        *machine.crews_own_files(),
        *hide(workspaces),
        *read(folder, own, *layout.borrowed_objects(folder / "objects")),
    ]
    sandbox = runner.command(Policy(grants=grants, cwd=str(folder)))
    for script in scripts:
        # With no `#!`, only a shell can start it.
        confined = shlex.join([*sandbox, "/bin/sh", "-c", '"$0" "$@"', str(script)])
        files.write_script(scratch / script.name, f'#!/bin/sh\nexec {confined} "$@"\n', 0o700)
    yield f"core.hooksPath={scratch}"
    for hook, command in commands.items():
        confined = shlex.join([*sandbox, "/bin/sh", "-c", f'{command} "$@"', hook])
        yield f"{hook}.command={confined}"
