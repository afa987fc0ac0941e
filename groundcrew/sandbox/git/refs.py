"""Keeps one ref the same in a clone and in a sandbox.

Git can move a ref only if it may write the whole folder, and that holds other tasks' branches too.
So the sandbox is shown a folder of its own in that place, and the ref is carried between the two.
"""

import os
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from groundcrew.foundation import files, untrusted
from groundcrew.git import layout

_ID = re.compile(rb"([0-9a-f]{40}|[0-9a-f]{64})\n?")


class MirroredRef(msgspec.Struct, frozen=True):
    common: str
    # Such as refs/heads/crew/task-1.
    name: str
    own_folder: str

    @property
    def real(self) -> Path:
        return Path(self.common, self.name)

    @property
    def own(self) -> Path:
        return Path(self.own_folder, self.real.name)

    @property
    def _agreed(self) -> Path:
        return self.own.with_name(f".{self.own.name}")  # git passes over a name with a dot first

    def sync(self, carry_objects: Callable[[], None]) -> None:
        """Whichever side has moved, the other follows. While git is at work on it, nothing does.

        Only one crew process at a time may call it.
        """
        if self._real_id() == id_in(self.own) == id_in(self._agreed):
            return
        if any(_is_locked_by_git(ref) for ref in (self.real, self.own)):
            return  # taking the other lock would only wake the keeper again
        with suppress(OSError), _locked(self.real), _locked(self.own):
            real, own, agreed = self._real_id(), id_in(self.own), id_in(self._agreed)
            if own and own != agreed:
                if own != real:
                    carry_objects()
                    # If the user has moved it too, this is where their commit is found again.
                    self._log(real, own)
                    _write(self.real, own)
                _write(self._agreed, own)
            elif real:
                _write(self.own, real)
                _write(self._agreed, real)
            else:
                self.own.unlink(missing_ok=True)
                self._agreed.unlink(missing_ok=True)

    def _real_id(self) -> bytes | None:
        return id_in(self.real) or layout.packed_ref(Path(self.common), self.name)

    def _log(self, old: bytes | None, new: bytes) -> None:
        log = Path(self.common, "logs", self.name)
        log.parent.mkdir(parents=True, exist_ok=True)
        line = b"%b %b crew <> %d +0000\tmoved in the sandbox\n"
        with log.open("ab") as file:
            file.write(line % (old or b"0" * len(new), new, time.time()))


def id_in(file: Path) -> bytes | None:
    found = _ID.fullmatch(untrusted.read(file, limit=128) or b"")
    return found[1] if found and found[1].strip(b"0") else None


def _write(file: Path, object_id: bytes) -> None:
    files.write_atomically(file, object_id + b"\n", mode=0o666, durable=False)


def _is_locked_by_git(ref: Path) -> bool:
    return os.path.isfile(f"{ref}.lock")


@contextmanager
def _locked(ref: Path) -> Iterator[None]:
    """Git's lock, but as a link, to tell it from git's own. Raises FileExistsError for that."""
    lock = f"{ref}.lock"
    if not os.path.islink(lock):  # else it is left from a crew that was killed
        os.symlink("held-by-crew", lock)
    try:
        yield
    finally:
        os.unlink(lock)
