"""Proves tracked files unchanged by their index, as gitformat-index(5) has it, with no process.

It makes git's own test, to the nanosecond, and never finds a worktree dirty: whatever it does not
understand or cannot prove is for `git status` to judge.
"""

import os
import struct
from pathlib import Path

import msgspec

from groundcrew.foundation import untrusted

# With more files, git is the quicker, although it has to start.
_MOST_FILES = 600
_MOST_BYTES = 200_000
_PLAIN_VERSION = b"DIRC\0\0\0\2"
_HEADER = struct.Struct(">8sI")
_EXTENSION = struct.Struct(">4sI")
# Its ctime, mtime, inode, mode, size and blob; then its flags with the length of its name.
_ENTRY = struct.Struct(">4I4x2I8xI20sH")
_LONGEST_NAME = 0xFFE  # anything above has a flag, such as assume-unchanged or a merge's stage
_ID_BYTES = 20
_IGNORE_FILE = b".gitignore"
_EMPTY_BLOB = bytes.fromhex("e69de29bb2d1d6434b8b29ae775ad8c2e48c5391")
_KIND_AND_EXECUTABLE = 0o170100
_SUBMODULE = 0o160000
_NANOSECONDS = 10**9

_Entry = tuple[int, int, int, int, int, int, int, bytes, int]


class AtRest(msgspec.Struct, frozen=True):
    """A worktree whose index and tracked files are just one tree."""

    tree: str
    # What else it has, which git may or may not ignore. One that ends in `/` is a whole folder.
    others: frozenset[str]
    # The path and blob of each `.gitignore`.
    ignore_files: tuple[tuple[bytes, bytes], ...]


def at_rest(worktree: Path, folder: Path) -> AtRest | None:
    """By the index in `folder`."""
    try:
        # Its time comes first: an earlier one only trusts less.
        written = os.lstat(f"{folder}/index").st_mtime_ns
        entries, tree = _parse(untrusted.read(f"{folder}/index", limit=_MOST_BYTES) or b"")
        if tree is None:
            return None
        # A file system may ignore letter case.
        rules = tuple((p, it[7]) for p, it in entries.items() if p.lower().endswith(_IGNORE_FILE))
        others = _beside(entries, bytes(worktree), written)
    except (OSError, ValueError, struct.error):
        return None
    # An untracked `.gitignore` has rules that no other worktree shares.
    if others is None or any(path.lower().endswith(_IGNORE_FILE) for path in others):
        return None
    return AtRest(tree, frozenset(map(os.fsdecode, others)), rules)


def may_hide_changes(file: str) -> bool:
    """False if this index plainly has no submodule, and no file that git is told not to look at."""
    try:
        entries, _ = _parse(untrusted.read(file, limit=_MOST_BYTES) or b"")
    except (ValueError, struct.error):
        return True
    return any(entry[5] == _SUBMODULE for entry in entries.values())


def _parse(index: bytes) -> tuple[dict[bytes, _Entry], str | None]:
    """Raises ValueError or struct.error for any but a small and plain one."""
    version, count = _HEADER.unpack_from(index)
    if version != _PLAIN_VERSION or count > _MOST_FILES:
        raise ValueError("a large index, or one of a later version")
    entries, at, fixed = {}, _HEADER.size, _ENTRY.size
    for _ in range(count):
        entry = _ENTRY.unpack_from(index, at)
        if (length := entry[-1]) > _LONGEST_NAME:
            raise ValueError("an entry with a flag")
        entries[index[at + fixed : at + fixed + length]] = entry
        at += (fixed + length + 8) & ~7
    return entries, _whole_tree(index[at:-_ID_BYTES], count)


def _whole_tree(extensions: bytes, count: int) -> str | None:
    """Git notes it at a checkout or a commit, and strikes it out when anything is staged."""
    tree = None
    while extensions:
        name, size = _EXTENSION.unpack_from(extensions)
        end = _EXTENSION.size + size
        body, extensions = extensions[_EXTENSION.size : end], extensions[end:]
        if not name[:1].isupper():  # it changes what the entries mean, as in a split index
            raise ValueError("an extension that has to be understood")
        if name == b"TREE" and body.startswith(b"\0%d " % count):
            tree = body.partition(b"\n")[2][:_ID_BYTES].hex()
    return tree


def _beside(entries: dict[bytes, _Entry], root: bytes, written: int) -> list[bytes] | None:
    """What is there besides the entries, which it uses up. None unless each is as noted."""
    names = b"\0".join([b"", *entries])
    folders, top, others = [root], len(root) + 1, []
    while folders:
        with os.scandir(folders.pop()) as listing:
            for file in listing:
                path = file.path[top:]
                if (entry := entries.pop(path, None)) is None:
                    if file.is_dir(follow_symlinks=False):
                        path += b"/"
                    if path.endswith(b"/") and b"\0" + path in names:
                        folders.append(file.path)
                    elif path != b".git":
                        others.append(path)
                    continue
                ctime, ctime_part, mtime, mtime_part, inode, mode, size, blob, _ = entry
                now = file.stat(follow_symlinks=False)
                if not (
                    # A file of the index's own clock tick may have been edited in that tick.
                    written > now.st_ctime_ns == ctime * _NANOSECONDS + ctime_part
                    and written > now.st_mtime_ns == mtime * _NANOSECONDS + mtime_part
                    and now.st_size == size
                    and (size or blob == _EMPTY_BLOB)  # git also marks a doubt with a size of 0
                    and now.st_ino & 0xFFFFFFFF == inode
                    and (file.is_symlink() or not (now.st_mode ^ mode) & _KIND_AND_EXECUTABLE)
                ):
                    return None
    return None if entries else others
