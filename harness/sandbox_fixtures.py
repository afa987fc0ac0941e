"""What the scenarios of the sandbox need beside the world."""

import os
from collections.abc import Callable, Iterator
from importlib import import_module
from typing import TYPE_CHECKING

import psutil
import pytest

from . import git_servers
from .contract import session_name
from .world import World

if TYPE_CHECKING:
    from fakes.models.server import ModelServer

SERVERS = {"HTTPS": git_servers.over_https, "SSH": git_servers.over_ssh}


@pytest.fixture
def serve_remote(world: World) -> Callable[[str, str], str]:
    """Serves a repo's remote, points its clone there, and gives the `host:port`."""

    def serve(repo: str, protocol: str) -> str:
        address, url = SERVERS[protocol](world, world.repos.remote(repo))
        world.repos.git(world.places.clone(repo), "remote", "set-url", "origin", url)
        return address

    return serve


@pytest.fixture
def supervisor_of(world: World) -> Callable[[str], psutil.Process]:
    """The one child of the script that a confined session runs."""

    def find(task: str) -> psutil.Process:
        world.agents.live(task)
        script = world.tmux.run("list-panes", "-t", f"={session_name(task)}:", "-F", "#{pane_pid}")
        (supervisor,) = psutil.Process(int(script)).children()
        return supervisor

    return find


@pytest.fixture
def stand_in_model(world: World) -> Iterator["ModelServer"]:
    """Puts the real agent CLIs on the world's PATH, signed in to a scripted model."""
    programs = os.environ.get("CREWSPEC_REAL_AGENTS")
    if not programs:
        pytest.skip("the real agent CLIs run only under `make test-agents`")
    with import_module("crewspec.fakes.models.server").ModelServer() as server:
        world.env |= server.sign_in(world.home)
        world.env["PATH"] += os.pathsep + programs
        world.names["model"] = server.url.removeprefix("http://")
        yield server
