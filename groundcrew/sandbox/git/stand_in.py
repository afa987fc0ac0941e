"""The git folder that a confined git takes for the clone's.

Git wants to write at the top of that folder, where a new `commondir` would make the user's own git
run an agent's code. So inside the sandbox, a worktree's `commondir` names this stand-in, which lies
in the worktree's `own` folder. It links to what must be shared, borrows the clone's objects, and
has its own config, refs and new objects.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from groundcrew.foundation import untrusted

NAME = "sandbox"

_LINKED = ("HEAD", "hooks", "info", "worktrees", "shallow", "reftable")
_COPIED = ("config", "refs/remotes", "refs/tags", "refs/notes", "refs/replace")
# What an agent made in an earlier session, and that may exist nowhere else.
_KEPT = {"": ("refs", "logs", "objects", "lfs"), "refs": ("stash", "tags", "heads")}
# To delete any ref, git makes a lock file beside the end of packed-refs' chain of links. It gives
# up following after five, and so locks here, yet reads the clone's file however often it changes.
_LINKS_BEYOND_GITS_REACH = 6


def lay(own: Path, common: Path, shared: list[Path]) -> None:
    """Anew for each launch, since the user's config and refs change. No agent may be at work in it.

    The `shared` folders of refs are linked as a whole.
    """
    stand_in = own / NAME
    for below, kept in _KEPT.items():
        _make_plain_folder(stand_in / below)
        for name in set(os.listdir(stand_in / below)).difference(kept):
            untrusted.delete(stand_in / below / name)
    for below in ("objects", "objects/pack", "objects/info"):
        _make_plain_folder(stand_in / below)
    untrusted.write(stand_in, "objects/info/alternates", os.fsencode(f"{common}/objects\n"))

    for name in _LINKED:
        if (common / name).exists():
            (stand_in / name).symlink_to(common / name)
    target = common / "packed-refs"
    for number in reversed(range(_LINKS_BEYOND_GITS_REACH)):
        link = stand_in / (f"packed-refs-{number}" if number else "packed-refs")
        link.symlink_to(target)
        target = link
    for name in _COPIED:
        _copy(common / name, stand_in / name, shared)
    _link_branches(common / "refs/heads", stand_in / "refs/heads", shared)


def files_in(own: Path, *tops: str) -> Iterator[tuple[str, int, str]]:
    """Each file's path in the stand-in, a descriptor of its folder, and its name.

    No link is followed, whatever an agent does meanwhile.
    """
    with suppress(FileNotFoundError, NotADirectoryError, RecursionError):
        for parent, folders, names, descriptor in os.fwalk(own / NAME):
            below = parent.removeprefix(str(own / NAME))[1:]
            if below:
                yield from ((f"{below}/{name}", descriptor, name) for name in names)
            else:
                folders[:] = set(tops).intersection(folders)


def _copy(source: Path, copy: Path, shared: list[Path]) -> None:
    with suppress(FileNotFoundError):  # the user's git may be packing refs just now
        if source in shared:
            copy.symlink_to(source)
        elif source.is_dir():
            _make_plain_folder(copy)
            for name in os.listdir(source):
                _copy(source / name, copy / name, shared)
        elif source.suffix != ".lock":
            content = source.read_bytes()
            untrusted.delete(copy)
            copy.write_bytes(content)


def _link_branches(source: Path, link: Path, shared: list[Path]) -> None:
    """Git reads a branch through its link, and to move one puts a file in the link's place."""
    with suppress(FileNotFoundError, FileExistsError):
        if source in shared:
            untrusted.delete(link)
            link.symlink_to(source)
        elif source.is_dir():
            _make_plain_folder(link)
            for name in os.listdir(source):
                _link_branches(source / name, link / name, shared)
        elif source.suffix != ".lock":
            link.symlink_to(source)


def _make_plain_folder(folder: Path) -> None:
    if folder.is_symlink() or not folder.is_dir():
        untrusted.delete(folder)
        folder.mkdir()
