"""Remotes that are folders of this machine. The sandbox never sees one: the supervisor serves it.

Git's own server does the writing, so an agent can do there only what a push can do.
"""

import os
import re
import shlex
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path

from groundcrew import git
from groundcrew.foundation.recent import Recent
from groundcrew.git import agents_repos
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox import inside
from groundcrew.sandbox.remotes import folders

_SERVICES = {"fetch": "upload-pack", "push": "receive-pack"}
_LISTED = re.compile(r"^(.*?)\t(.*) \((fetch|push)\)", re.MULTILINE)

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
    folder, workspaces = folders.git_folder(private.clone, path), private.home.parents[3]
    # The clone changes only through the keeper, and a workspace has an agent's config.
    places = (folder, (private.clone / os.path.expanduser(path)).resolve())
    is_agents = any(it and it.is_relative_to(workspaces) for it in places)
    return None if is_agents or folder == private.common else folder


def serve(
    private: PrivateRepo, service: str, folder: Path, protocol: str, streams: Sequence[int]
) -> int:
    """On the stdin, stdout and stderr of the agent's git. Gives the exit status."""
    with agents_repos.scratch_folder() as scratch:
        server = folders.server(service, folder, private.home.parents[3], scratch, protocol)
        stdin, stdout, stderr = streams
        return subprocess.call(
            [*server, folder], stdin=stdin, stdout=stdout, stderr=stderr, start_new_session=True
        )


def _paths(common: Path) -> _Paths:
    def ask_git() -> _Paths:
        found: _Paths = {}
        for remote, url, way in _LISTED.findall(git.in_clone(common, common).run("remote", "-v")):
            found.setdefault((remote, _SERVICES[way]), []).append(folders.path_of(url))
        return found

    may_have_some = any(
        key.endswith("insteadof") or (key.endswith((".url", ".pushurl")) and folders.path_of(value))
        for key, value in git.clone_config(common).items()
    )
    return _listings.get(common, ask_git) if may_have_some else {}
