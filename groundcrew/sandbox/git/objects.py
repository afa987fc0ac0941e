"""Moves the objects that a confined git has made into the clone, which it cannot write.

Objects are only ever added there, and as copies, so an agent keeps no hold on them.
"""

import os
import re
import stat
import subprocess
from contextlib import suppress
from io import BufferedReader
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files
from groundcrew.sandbox.git import stand_in

_LOOSE = re.compile(
    r"objects/[0-9a-f]{2}/([0-9a-f]{38}|[0-9a-f]{62})|lfs/objects/([0-9a-f]{2}/){2}[0-9a-f]{64}"
)
# Git writes a pack's index last.
_INDEX = re.compile(r"objects/pack/pack-[0-9a-f]+\.idx")
_PARTS_OF_A_PACK = ("idx", "pack", "rev", "promisor")
_CHUNK = 1 << 16


def carry(own: Path, common: Path) -> None:
    """Each is in the clone before it goes, and the confined git looks in both places."""
    for path, folder, name in stand_in.files_in(own, "objects", "lfs"):
        if _LOOSE.fullmatch(path) and (source := _open(folder, name)):
            with source:
                _add_file(source, common / path)
            _drop(folder, name)
        elif _INDEX.fullmatch(path) and (source := _open(folder, f"{name[:-4]}.pack")):
            with source:
                if _add_pack(source, common):
                    _drop(folder, *(f"{name[:-4]}.{part}" for part in _PARTS_OF_A_PACK))


def _drop(folder: int, *names: str) -> None:
    for name in names:
        with suppress(OSError):
            os.unlink(name, dir_fd=folder)


def _open(folder: int, name: str) -> BufferedReader | None:
    """None for anything but a plain file."""
    with suppress(OSError):
        descriptor = os.open(name, os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK, dir_fd=folder)
        if stat.S_ISREG(os.fstat(descriptor).st_mode):
            return open(descriptor, "rb")
        os.close(descriptor)
    return None


def _add_file(source: BufferedReader, target: Path) -> None:
    if target.exists():
        with suppress(OSError):
            os.utime(target)  # as git does, so that no `git prune` takes it for abandoned
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f"tmp_obj_{os.urandom(6).hex()}")  # a name that `git prune` clears
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o444), "wb") as copy:
            copy.writelines(iter(lambda: source.read(_CHUNK), b""))
        draft.rename(target)
    finally:
        draft.unlink(missing_ok=True)


def _add_pack(source: BufferedReader, common: Path) -> bool:
    """Git makes the index anew: a false one would stand in front of the user's own objects."""
    is_partial = any(name.endswith(".promisor") for name in files.names_in(common / "objects/pack"))
    clone = git.in_clone(common, common)
    argv = clone.argv("index-pack", "--stdin", *(["--promisor"] if is_partial else []))
    indexed = subprocess.run(argv, env=clone.environment(), stdin=source, capture_output=True)
    return indexed.returncode == 0
