"""One layer: a folder in the overlay file system's format, which never changes once it is shared.

A confined process wrote it and has ended, so it may hold anything, but it holds still.
"""

import os
import stat
import sys
from contextlib import suppress
from pathlib import Path

import msgspec

_OPAQUE, _ORIGIN = "user.overlay.opaque", "user.overlay.origin"


class Layer(msgspec.Struct, frozen=True):
    name: str
    entries: int
    size: int


def measure(folder: Path) -> Layer:
    entries, size, ahead = 0, 0, [str(folder)]
    while ahead:
        with os.scandir(ahead.pop()) as listing:
            for entry in listing:
                entries += 1
                size += entry.stat(follow_symlinks=False).st_blocks * 512
                if entry.is_dir(follow_symlinks=False):
                    ahead.append(entry.path)
    return Layer(folder.name, entries, size)


def absorb(upper: Path, lower: Path) -> None:
    """Makes `upper` show alone what the two showed together, by hard links to `lower`'s files."""
    ahead = [(str(upper), str(lower))]
    while ahead:
        ours, theirs = ahead.pop()
        if _is_opaque(ours):
            continue
        mode = stat.S_IMODE(os.lstat(ours).st_mode)
        os.chmod(ours, mode | stat.S_IRWXU)  # Go makes its folders read-only
        present = {entry.name: entry.is_dir(follow_symlinks=False) for entry in os.scandir(ours)}
        for entry in list(os.scandir(theirs)):
            path, is_folder = f"{ours}/{entry.name}", entry.is_dir(follow_symlinks=False)
            if entry.name in present:
                if present[entry.name] and is_folder:
                    ahead.append((path, entry.path))
                elif present[entry.name]:
                    _make_opaque(path)  # the file, or mark of a deletion, hid all that lay deeper
            elif is_folder:
                _make_like(path, entry.path)
                ahead.append((path, entry.path))
            else:
                os.link(entry.path, path, follow_symlinks=False)
        if _is_opaque(theirs):
            _make_opaque(ours)
        os.chmod(ours, mode)


def _make_like(folder: str, model: str) -> None:
    assert sys.platform == "linux"
    os.mkdir(folder, 0o700)
    if _ORIGIN in os.listxattr(model):  # without it, marks of deletion would be listed as files
        os.setxattr(folder, _ORIGIN, b"")
    os.chmod(folder, stat.S_IMODE(os.lstat(model).st_mode))


def _is_opaque(folder: str) -> bool:
    """Whether it hides the folders of its name in the layers below."""
    assert sys.platform == "linux"
    with suppress(OSError):
        return os.getxattr(folder, _OPAQUE) == b"y"
    return False


def _make_opaque(folder: str) -> None:
    assert sys.platform == "linux"
    os.setxattr(folder, _OPAQUE, b"y")
