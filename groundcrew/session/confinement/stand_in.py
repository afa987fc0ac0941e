"""The git folder that a confined git takes for the clone's.

Git wants to write at the top of that folder, where a new `commondir` would make the user's own git
run an agent's code. So inside the sandbox, a worktree's `commondir` names this stand-in. It links
to what must be shared, and has its own config, tags, remote branches and stash.
"""

import os
from contextlib import suppress
from pathlib import Path

from groundcrew import untrusted

NAME = "sandbox"

_LINKED = (
    *("HEAD", "objects", "hooks", "info", "worktrees"),
    *("lfs", "shallow", "reftable", "refs/heads"),
)
_COPIED = ("config", "refs/remotes", "refs/tags", "refs/notes", "refs/replace")
# What an agent made in an earlier session, and that exists nowhere else.
_KEPT = {"": ("refs", "logs"), "refs": ("stash", "tags")}
# To delete any ref, git makes a lock file beside the end of packed-refs' chain of links. It gives
# up following after five, and so locks here, yet reads the clone's file however often it changes.
_LINKS_BEYOND_GITS_REACH = 6


def lay(stand_in: Path, common: Path, shared: list[Path]) -> None:
    """Anew for each launch, since the user's config and refs change. No agent may be at work in it.

    The `shared` folders of refs are linked where their neighbours are copied.
    """
    for below, kept in _KEPT.items():
        _make_plain_folder(stand_in / below)
        for name in set(os.listdir(stand_in / below)).difference(kept):
            untrusted.delete(stand_in / below / name)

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


def _make_plain_folder(folder: Path) -> None:
    if folder.is_symlink() or not folder.is_dir():
        untrusted.delete(folder)
        folder.mkdir()
