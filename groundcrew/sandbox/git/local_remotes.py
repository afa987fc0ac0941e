"""Remotes that are folders of this machine. The sandbox never sees one: the supervisor serves it.

Git's own server does the writing, so an agent can do there only what a push can do.
"""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from groundcrew import git
from groundcrew.foundation import files
from groundcrew.foundation.recent import Recent
from groundcrew.git import agents_repos, layout
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox import inside
from groundcrew.sandbox.git import hooks
from groundcrew.sandbox.grants import machine, variables
from groundcrew.sandbox.policy import Policy, hide, read
from groundcrew.sandbox.runners import runner

_SERVICES = {"fetch": "upload-pack", "push": "receive-pack"}
_LISTED = re.compile(r"^(.*?)\t(.*) \((fetch|push)\)", re.MULTILINE)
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

# The paths of each remote and service, as git gives them to a server. None for any other URL.
_Paths = dict[tuple[str, str], list[str | None]]
_listings: Recent[_Paths] = Recent(seconds=5)


def settings(private: PrivateRepo) -> Iterator[tuple[str, str]]:
    """For the private repository."""
    for (remote, service), paths in _paths(private.common).items():
        if all(paths):
            command = shlex.join([*inside.command("ask"), service, private.repo])
            yield f"remote.{remote}.{service.replace('-', '')}", command


def find(private: PrivateRepo, service: str, path: str) -> Path | None:
    """The git folder that the user's own git would reach there, if it is a remote of the clone."""
    listed = _paths(private.common).items()
    if not any(path in paths for (_, kind), paths in listed if kind == service):
        return None
    named = private.clone / os.path.expanduser(path)
    for place in (named, Path(f"{named}.git")):
        is_bare = (place / "HEAD").is_file()
        if folder := layout.common_folder(place) or (place.resolve() if is_bare else None):
            # The clone changes only through the keeper, and a workspace has an agent's config.
            workspaces = private.home.parents[3]
            is_agents = any(it.is_relative_to(workspaces) for it in (folder, place.resolve()))
            return None if is_agents or folder == private.common else folder
    return None


def serve(
    private: PrivateRepo, service: str, folder: Path, protocol: str, streams: Sequence[int]
) -> int:
    """On the stdin, stdout and stderr of the agent's git. Gives the exit status."""
    environment = variables.allowed(["GIT_CONFIG_GLOBAL"]) | {"GIT_PROTOCOL": protocol}
    with agents_repos.scratch_folder() as scratch:
        server = git.Git(Path("/"), {}).with_settings(*_SERVING)
        if service == "receive-pack":
            server = server.with_settings(*_confined_hooks(private, folder, scratch))
        stdin, stdout, stderr = streams
        return subprocess.call(
            server.argv(service, folder),
            stdin=stdin,
            stdout=stdout,
            stderr=stderr,
            env=environment,
            start_new_session=True,
        )


def _confined_hooks(private: PrivateRepo, folder: Path, scratch: Path) -> Iterator[str]:
    """The remote's hooks may refuse a push. They may run what was pushed, so they only read."""
    config = git.clone_config(folder)
    own = folder / os.path.expanduser(config.get("core.hookspath", "hooks"))
    scripts = [own / name for name in _PUSH_HOOKS if os.access(own / name, os.X_OK)]
    commands = {hook: config[f"{hook}.command"] for hook in git.config_hooks(folder)}
    if not (scripts or commands):
        return
    workspaces, real = private.home.parents[3], [script.resolve() for script in scripts]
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


def _paths(common: Path) -> _Paths:
    def ask_git() -> _Paths:
        found: _Paths = {}
        for remote, url, way in _LISTED.findall(git.in_clone(common, common).run("remote", "-v")):
            found.setdefault((remote, _SERVICES[way]), []).append(_path_of(url))
        return found

    may_have_some = any(
        key.endswith("insteadof") or (key.endswith((".url", ".pushurl")) and _path_of(value))
        for key, value in git.clone_config(common).items()
    )
    return _listings.get(common, ask_git) if may_have_some else {}


def _path_of(url: str) -> str | None:
    if url.startswith("file://"):
        return "/" + unquote(url.removeprefix("file://")).partition("/")[2]
    return url if "://" not in url and _PATH.fullmatch(url) else None
