"""A task's sandbox files. They lie in its session's folder, and go when that does."""

import marshal
from pathlib import Path
from typing import TypeVar

import msgspec

from groundcrew.foundation import files, places, untrusted
from groundcrew.foundation.places import Below

T = TypeVar("T")


class SandboxFolder:
    settings = Below("settings")
    address = Below("address")
    worktrees = Below("worktrees")
    mirrors = Below("mirrors")
    # Readable inside.
    kit = Below("kit")
    socket = Below("kit/supervisor")
    gh_socket = Below("kit/gh")
    # Writable inside.
    gh_settings = Below("gh")
    temp = Below("temp")
    agent_home = Below("agent-home")

    def __init__(self, slug: str) -> None:
        self.session = places.session_folder(slug)
        self.denied_hosts = self.session / "denied-hosts"
        self.refusals = self.session / "refusals.json"
        self.cache_layers = self.session / "cache-layers.json"
        # Unlike those, it is made anew for each launch.
        self.path = self.session / "sandbox"

    def renew(self) -> None:
        untrusted.delete(self.path)
        for folder in (self.kit, self.temp, self.worktrees):
            folder.mkdir(mode=0o700, parents=True)

    def forget_supervisor(self) -> None:
        """Of one that was killed. In a new container, another gets the very same numbers."""
        for leftover in (self.address, self.settings, self.socket, self.gh_socket):
            leftover.unlink(missing_ok=True)


def home_in(workspace: Path) -> Path:
    """The task's private home, which lasts as long as its workspace."""
    return workspace.parent.resolve() / workspace.name / places.TASK_HOME


def save(file: Path, value: msgspec.Struct) -> None:
    """With marshal, since JSON cannot hold a path or a variable that is not UTF-8."""
    files.write_atomically(file, marshal.dumps(msgspec.to_builtins(value)), durable=False)


def load(file: Path, shape: type[T]) -> T:
    return msgspec.convert(marshal.loads(file.read_bytes()), shape)
