"""What crew puts in a private home for one launch: mount points, links and copies of settings.

Its last tenant may have left anything there, and bubblewrap would follow a link on its way to a
mount point. So the way is cleared first, while nothing runs in that home.
"""

import os
import stat
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Literal

import msgspec

from groundcrew.foundation import files, places, untrusted


class Placeholder(msgspec.Struct, frozen=True, array_like=True):
    kind: Literal["folder", "file", "link"]
    # A file's text, or a link's target.
    content: bytes = b""


FOLDER, FILE = Placeholder("folder"), Placeholder("file")
_IS_KIND = {"folder": stat.S_ISDIR, "file": stat.S_ISREG}


def link_to(target: str) -> Placeholder:
    return Placeholder("link", os.fsencode(target))


def put(home: Path, needed: Mapping[str, Placeholder], settings: Mapping[str, str]) -> None:
    """In place of the last launch's. `settings` are texts, and give way to whatever is there."""
    take_away(home)
    free = [path for path in settings if _is_free(home, path)]
    wanted = {path: Placeholder("file", settings[path].encode()) for path in free} | dict(needed)
    for path in list(wanted):
        for above in map(str, Path(path).parents[:-1]):
            if wanted.setdefault(above, FOLDER) != FOLDER:
                wanted.pop(path, None)
    made = {}
    for path in sorted(wanted):
        with suppress(NotADirectoryError), _holder_of(home, path) as (folder, name):
            if _make(folder, name, wanted[path]):
                made[os.fsencode(path)] = wanted[path]
    files.write_atomically(_list_of(home), msgspec.msgpack.encode(made), durable=False)


def take_away(home: Path) -> None:
    """Those that are still as they were put."""
    for path in sorted(untouched(home), reverse=True):
        with suppress(OSError), _holder_of(home, path) as (folder, name):
            is_folder = stat.S_ISDIR(os.lstat(name, dir_fd=folder).st_mode)
            (os.rmdir if is_folder else os.unlink)(name, dir_fd=folder)


def untouched(home: Path) -> list[str]:
    """A folder counts whatever it now holds."""
    made: dict[bytes, Placeholder] = {}
    with suppress(msgspec.DecodeError):
        listed = untrusted.read(_list_of(home)) or b""
        made = msgspec.msgpack.decode(listed, type=dict[bytes, Placeholder])
    paths = {os.fsdecode(path): each for path, each in made.items()}
    return [
        path
        for path, each in paths.items()
        if untrusted.is_below(path) and _found_at(f"{home}/{path}") == each
    ]


def _list_of(home: Path) -> Path:
    return places.beside_home(home) / "placeholders"


def _found_at(path: str) -> Placeholder | None:
    if os.path.islink(path):
        return link_to(os.readlink(path))
    if os.path.isdir(path):
        return FOLDER
    content = untrusted.read(path)
    return None if content is None else Placeholder("file", content)


def _is_free(home: Path, path: str) -> bool:
    return not (os.path.lexists(home / path) or untrusted.first_link(home, path))


@contextmanager
def _holder_of(home: Path, path: str) -> Iterator[tuple[int, str]]:
    """The folder that holds it, reached by no link, and its name there."""
    *parents, name = path.split("/")
    with ExitStack() as stack:
        folder = None
        for step in (str(home), *parents):
            if not os.access(step, os.R_OK | os.W_OK | os.X_OK, dir_fd=folder) and stat.S_ISDIR(
                os.lstat(step, dir_fd=folder).st_mode
            ):
                os.chmod(step, 0o700, dir_fd=folder)
            folder = os.open(step, os.O_DIRECTORY | os.O_NOFOLLOW, dir_fd=folder)
            stack.callback(os.close, folder)
        assert folder is not None
        yield folder, name


def _make(folder: int, name: str, wanted: Placeholder) -> bool:
    """Says whether it had to. What is in the way is kept under another name."""
    with suppress(FileNotFoundError):
        mode = os.lstat(name, dir_fd=folder).st_mode
        if wanted.kind in _IS_KIND and _IS_KIND[wanted.kind](mode):
            return False
        if stat.S_ISDIR(mode) or stat.S_ISREG(mode):
            aside = f"{name}.moved-{os.urandom(3).hex()}"
            os.rename(name, aside, src_dir_fd=folder, dst_dir_fd=folder)
        else:
            os.unlink(name, dir_fd=folder)
    if wanted.kind == "folder":
        os.mkdir(name, 0o700, dir_fd=folder)
    elif wanted.kind == "link":
        os.symlink(wanted.content, name, dir_fd=folder)
    else:
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        with open(os.open(name, flags, 0o600, dir_fd=folder), "wb") as file:
            file.write(wanted.content)
    return True
