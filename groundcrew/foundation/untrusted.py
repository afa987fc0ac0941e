"""Files in folders that an agent can write, where any name may be a link or a pipe."""

import errno
import os
import stat
from collections.abc import Container, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from io import BufferedReader
from pathlib import Path

from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import map_parallel

_FOLDER = os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW
_FILE = os.O_RDONLY | os.O_NOFOLLOW | os.O_NONBLOCK
_WIDE = 8


def read(path: Path | str, *, limit: int = 1_000_000) -> bytes | None:
    """The start of a regular file; None for anything else. Never blocks."""
    try:
        descriptor = os.open(path, _FILE)
    except OSError:
        return None
    try:
        status = os.fstat(descriptor)
        is_file = stat.S_ISREG(status.st_mode)
        return os.read(descriptor, min(status.st_size, limit)) if is_file else None
    finally:
        os.close(descriptor)


def open_below(root: Path, relative: str) -> BufferedReader:
    """A regular file that is reached without a link. Raises OSError for anything else."""
    *parents, name = relative.split("/")
    descriptor = os.open(root, _FOLDER)
    for step, flags in (*((parent, _FOLDER) for parent in parents), (name, _FILE)):
        outer = descriptor
        try:
            descriptor = os.open(step, flags, dir_fd=outer)
        finally:
            os.close(outer)
    if not stat.S_ISREG(os.fstat(descriptor).st_mode):
        os.close(descriptor)
        raise OSError(errno.EINVAL, "Not a regular file", f"{root}/{relative}")
    return open(descriptor, "rb")


def read_line(path: Path | str) -> str:
    return os.fsdecode(read(path, limit=8192) or b"").rstrip("\r\n")


def write(root: Path, relative: str, data: bytes, *, mode: int = 0o600) -> None:
    """Atomically, making the folders on the way, and never through a link below `root`."""
    *parents, name = relative.split("/")
    draft = f".{os.urandom(6).hex()}.draft"
    with _entered(root, parents) as folder:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        try:
            with open(os.open(draft, flags, mode, dir_fd=folder), "wb") as file:
                file.write(data)
            os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
        except OSError as error:
            with suppress(OSError):
                os.unlink(draft, dir_fd=folder)
            raise CrewError(f"cannot write {root / relative}: {error.strerror}.") from None


def link(root: Path, relative: str, target: Path) -> None:
    """Makes a symbolic link in place of any other, and never through a link below `root`."""
    *parents, name = relative.split("/")
    with _entered(root, parents) as folder:
        with suppress(FileNotFoundError):
            os.unlink(name, dir_fd=folder)
        os.symlink(target, name, dir_fd=folder)


def move(root: Path, source: str, target: str) -> None:
    """Renames within `root`, making the folders on the way, and never through a link."""
    *source_parents, old = source.split("/")
    *target_parents, new = target.split("/")
    with _entered(root, source_parents) as left, _entered(root, target_parents) as entered:
        try:
            os.rename(old, new, src_dir_fd=left, dst_dir_fd=entered)
        except PermissionError:
            # Moving a folder writes to it.
            folder = os.open(old, _FOLDER, dir_fd=left)
            os.fchmod(folder, 0o700)
            os.close(folder)
            os.rename(old, new, src_dir_fd=left, dst_dir_fd=entered)


@contextmanager
def _entered(root: Path, parents: list[str]) -> Iterator[int]:
    folder = os.open(root, _FOLDER)
    try:
        for name in parents:
            root /= name
            with suppress(FileExistsError):
                os.mkdir(name, dir_fd=folder)
            try:
                outer, folder = folder, os.open(name, _FOLDER, dir_fd=folder)
            except OSError:
                raise CrewError(f"{root} should be a plain folder. Move it away.") from None
            os.close(outer)
        yield folder
    finally:
        os.close(folder)


def first_link(root: Path, relative: str) -> str | None:
    """The first symbolic link on the way from `root` to `root/relative`, the end included."""
    path = str(root)
    for name in relative.split("/"):
        path = f"{path}/{name}"
        if os.path.islink(path):
            return path
    return None


def refuse_links(root: Path, relative: str) -> None:
    if link := first_link(root, relative):
        raise CrewError(f"{link} is a symbolic link, which crew does not follow here. Remove it.")


def is_folder(root: Path, relative: str) -> bool:
    """Whether it is a folder that is reached without a link."""
    return os.path.isdir(f"{root}/{relative}") and not first_link(root, relative)


def is_below(relative: str) -> bool:
    """Whether a path from an index or a list stays below the folder that it starts in."""
    return not {"", ".", ".."} & set(relative.split("/"))


def files_below(root: Path, relative: str = "", *, skip: Container[str] = ()) -> list[str]:
    """Files and links, as paths from `root`. An unreadable folder is an error, not a gap."""
    found, folders = [], [relative]
    while folders:
        folder = folders.pop()
        with os.scandir(root / folder) as entries:
            for entry in entries:
                path = f"{folder}/{entry.name}" if folder else entry.name
                if path in skip:
                    continue
                if entry.is_dir(follow_symlinks=False):
                    folders.append(path)
                elif entry.is_symlink() or entry.is_file():
                    found.append(path)
    return sorted(found)


def delete(path: Path) -> None:
    """Whatever is there, with read-only folders too, and without following a link.

    Deleting mostly waits for the disk, so a wide tree goes several times as fast as with rmtree.
    """
    if os.path.isdir(path) and not os.path.islink(path):
        _delete_folder(None, True, str(path))
    else:
        with suppress(FileNotFoundError, NotADirectoryError):
            os.unlink(path)


def _delete_folder(parent: int | None, may_fan_out: bool, name: str) -> None:
    if not os.access(name, os.R_OK | os.W_OK | os.X_OK, dir_fd=parent):
        os.chmod(name, 0o700, dir_fd=parent)
    folder = os.open(name, _FOLDER, dir_fd=parent)
    try:
        inner = []
        for entry in list(os.scandir(folder)):
            if entry.is_dir(follow_symlinks=False):
                inner.append(entry.name)
            else:
                os.unlink(entry.name, dir_fd=folder)
        if may_fan_out and len(inner) >= _WIDE:
            map_parallel(partial(_delete_folder, folder, False), inner)
        else:
            for each in inner:
                _delete_folder(folder, may_fan_out, each)
    except RecursionError:
        raise OSError(errno.ELOOP, "Folders are nested too deeply", name) from None
    finally:
        os.close(folder)
    os.rmdir(name, dir_fd=parent)
