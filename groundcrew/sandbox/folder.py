"""A task's sandbox files. They lie in its session's folder, and go when that does."""

import marshal
from pathlib import Path
from typing import TypeVar

import msgspec

from groundcrew.foundation import files, places, untrusted

T = TypeVar("T")


class SandboxFolder:
    def __init__(self, slug: str) -> None:
        self.session = session_of(slug)
        self.denied_hosts = self.session / "denied-hosts"
        self.refusals = self.session / "refusals.json"
        self.cache_layers = self.session / "cache-layers.json"
        # All the rest is made anew for each launch.
        self.path = self.session / "sandbox"
        self.settings = self.path / "settings"
        self.address = self.path / "address"
        self.worktrees = self.path / "worktrees"
        self.mirrors = self.path / "mirrors"
        # Readable inside.
        self.kit = self.path / "kit"
        self.socket = self.kit / "supervisor"
        self.gh_socket = self.kit / "gh"
        # Writable inside.
        self.gh_settings = self.path / "gh"
        self.temp = self.path / "temp"
        self.agent_home = self.path / "agent-home"

    def renew(self) -> None:
        untrusted.delete(self.path)
        for folder in (self.kit, self.temp, self.worktrees):
            folder.mkdir(mode=0o700, parents=True)

    def forget_supervisor(self) -> None:
        """Of one that was killed. In a new container, another gets the very same numbers."""
        for leftover in (self.address, self.settings, self.socket, self.gh_socket):
            leftover.unlink(missing_ok=True)


def session_of(slug: str) -> Path:
    return places.state_home() / "sessions" / slug


def home_in(workspace: Path) -> Path:
    """The task's private home, which lasts as long as its workspace."""
    return workspace.parent.resolve() / workspace.name / places.TASK_HOME


def save(file: Path, value: msgspec.Struct) -> None:
    """With marshal, since JSON cannot hold a path or a variable that is not UTF-8."""
    files.write_atomically(file, marshal.dumps(msgspec.to_builtins(value)), durable=False)


def load(file: Path, shape: type[T]) -> T:
    return msgspec.convert(marshal.loads(file.read_bytes()), shape)
