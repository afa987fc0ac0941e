"""A task's sandbox files. They lie in its session's folder, and go when that does."""

import marshal
import os
import stat
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from groundcrew import files, places

T = TypeVar("T")


class SandboxFolder:
    def __init__(self, slug: str) -> None:
        self.session = places.state_home() / "sessions" / slug
        self.denied_hosts = self.session / "denied-hosts"
        # All the rest is made anew for each launch.
        self.path = self.session / "sandbox"
        self.orders = self.path / "orders"
        self.address = self.path / "address"
        self.clones = self.path / "clones"
        # Readable inside.
        self.kit = self.path / "kit"
        self.socket = self.kit / "supervisor"
        # Writable inside.
        self.temp = self.path / "temp"
        self.agent_home = self.path / "agent-home"

    def renew(self) -> None:
        remove(self.path)
        for folder in (self.kit, self.temp, self.clones):
            folder.mkdir(mode=0o700, parents=True)


def save(file: Path, value: msgspec.Struct) -> None:
    """With marshal, since JSON cannot hold a path or a variable that is not UTF-8."""
    files.write_atomically(file, marshal.dumps(msgspec.to_builtins(value)), durable=False)


def load(file: Path, shape: type[T]) -> T:
    return msgspec.convert(marshal.loads(file.read_bytes()), shape)


def remove(path: Path) -> None:
    """Removes what a confined process left, read-only folders included, following no link."""
    if path.is_symlink() or not path.is_dir():
        path.unlink(missing_ok=True)
        return
    try:
        path.rmdir()
    except OSError:
        import shutil

        path.chmod(stat.S_IRWXU)
        for parent, folders, _ in os.walk(path):
            for folder in (os.path.join(parent, name) for name in folders):
                if not os.path.islink(folder):
                    with suppress(OSError):
                        os.chmod(folder, stat.S_IRWXU)
        shutil.rmtree(path, ignore_errors=True)


def read_plain_file(path: Path | str, limit: int) -> bytes | None:
    """The start of a file that an agent may have swapped for a link, a pipe or a folder."""
    try:
        descriptor = os.open(path, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK)
    except OSError:
        return None
    try:
        return os.read(descriptor, limit) if stat.S_ISREG(os.fstat(descriptor).st_mode) else None
    finally:
        os.close(descriptor)
