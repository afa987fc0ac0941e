"""Tells what a tool provably made, and removal may drop, from what may be somebody's work.

A name such as `build` proves nothing, and neither does a size.
"""

import os
import re
import zlib
from collections.abc import Container
from contextlib import suppress
from functools import cache
from pathlib import Path

import msgspec

from groundcrew.foundation import files, untrusted
from groundcrew.workspace.dirt import Dirt

# In the worktree's admin folder, which a confined agent cannot write.
_PREPARED = "groundcrew-prepared"
# As the Cache Directory Tagging Specification has it.
_CACHE_SIGNATURE = b"Signature: 8a477f597d28d172789f06886806bc55"
_ENVIRONMENT_HOME = re.compile(rb"^home\s*=", re.MULTILINE)
# People also run `python -m venv .` in a folder that they go on to work in.
_ENVIRONMENT_PARTS = frozenset(
    {"pyvenv.cfg", ".gitignore", ".lock", "bin", "etc", "include", "lib", "lib64", "man", "share"}
)


class Sorted(msgspec.Struct):
    """Paths start at the worktree."""

    generated: list[str] = []
    kept: list[str] = []
    # The outermost folders in which every file is kept.
    whole_folders: list[str] = []


def note_prepared(worktree: Path, admin: Path, seen: Dirt, saved: Container[str]) -> None:
    """Remembers what git has no copy of as it is now, but for the files `saved` in the attic."""
    found = _Sorter(worktree, {}, ()).sort(seen).kept
    versions = {os.fsencode(p): _version(f"{worktree}/{p}") for p in found if p not in saved}
    if versions:
        packed = zlib.compress(msgspec.msgpack.encode(versions), 1)
        files.write_atomically(admin / _PREPARED, packed, durable=False)


def sort(worktree: Path, admin: Path | None, seen: Dirt, skip: Container[str]) -> Sorted:
    """With no note of how it was prepared, or a damaged one, more is kept."""
    prepared: dict[bytes, str] = {}
    if admin and (seen.ignored or seen.filtered):
        with suppress(zlib.error, msgspec.DecodeError):
            packed = zlib.decompress(files.read(admin / _PREPARED))
            prepared = msgspec.msgpack.decode(packed, type=dict[bytes, str])
    return _Sorter(worktree, prepared, skip).sort(seen)


class _Sorter:
    def __init__(self, root: Path, prepared: dict[bytes, str], skip: Container[str]) -> None:
        self._root, self._prepared, self._skip = root, prepared, skip
        self._found = Sorted()
        self._sign = cache(self._read)

    def sort(self, seen: Dirt) -> Sorted:
        for path in dict.fromkeys(p.removesuffix("/") for p in (*seen.ignored, *seen.filtered)):
            # Of a cache that ignores itself from within, git lists the contents one by one.
            above = set(map(str, Path(path).parents[:-1])) - seen.tracked_folders
            if any(self._is_a_tools(folder, True) for folder in above):
                self._found.generated.append(path)
            elif not untrusted.first_link(self._root, os.path.dirname(path)):
                try:
                    self._add(path, untrusted.is_folder(self._root, path), self._prepared)
                except RecursionError:
                    raise OSError(0, "Folders are nested too deeply", path) from None
        self._found.kept.sort()
        return self._found

    def _add(self, path: str, is_folder: bool, prepared: dict[bytes, str]) -> bool:
        """Says whether all of it is kept."""
        found = self._found
        if path in self._skip:
            return False
        if self._is_a_tools(path, is_folder) or self._is_as_prepared(path, prepared):
            found.generated.append(path)
            return False
        if not is_folder:
            found.kept.append(path)
            return True
        with os.scandir(f"{self._root}/{path}") as listing:
            entries = [e for e in listing if e.is_symlink() or e.is_file() or e.is_dir()]
        # A repo is of use only whole, so any change to one that the hook made keeps all of it.
        if prepared and (path.endswith("/.git") or any(e.name == ".git" for e in entries)):
            prepared = prepared if self._is_all_as_prepared(path) else {}
        files_before, folders_before = len(found.kept), len(found.whole_folders)
        inner = [
            self._add(f"{path}/{entry.name}", entry.is_dir(follow_symlinks=False), prepared)
            for entry in entries
        ]
        if all(inner) and len(found.kept) > files_before:
            found.whole_folders[folders_before:] = [path]
        return all(inner)

    def _is_a_tools(self, path: str, is_folder: bool) -> bool:
        parent, _, name = path.rpartition("/")
        if "/.git/" in path:
            return False
        if name in _ENVIRONMENT_PARTS and _ENVIRONMENT_HOME.search(
            self._sign(parent, "pyvenv.cfg")
        ):
            return True
        if not is_folder:
            return name.endswith(".pyc") and os.path.basename(parent) == "__pycache__"
        is_tagged = self._sign(path, "CACHEDIR.TAG").startswith(_CACHE_SIGNATURE)
        return is_tagged or name == "node_modules"

    def _is_as_prepared(self, path: str, prepared: dict[bytes, str]) -> bool:
        version = prepared.get(os.fsencode(path))
        return version is not None and version == _version(f"{self._root}/{path}")

    def _is_all_as_prepared(self, folder: str) -> bool:
        inside = _Sorter(self._root, {}, self._skip).sort(Dirt(ignored=[folder])).kept
        return all(self._is_as_prepared(path, self._prepared) for path in inside)

    def _read(self, folder: str, name: str) -> bytes:
        """A sign at the top of the worktree says nothing of all that is ignored in it."""
        return (folder and untrusted.read(f"{self._root}/{folder}/{name}", limit=4096)) or b""


def _version(path: str) -> str:
    """No program can set a file's ctime back."""
    status = os.lstat(path)
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"
