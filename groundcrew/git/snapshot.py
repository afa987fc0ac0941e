"""Keeps a clone's objects as they are now, whatever its owner then deletes or packs.

Git never changes such a file, so a hard link is as good as a copy, and takes no room.
"""

import errno
import os
import re
from contextlib import suppress
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files
from groundcrew.git import layout

_HEX = re.compile(r"[0-9a-f]+")
# Git takes a pack to be there once its index is, so that comes last.
_PARTS_OF_A_PACK = (".pack", ".promisor", ".mtimes", ".rev", ".idx")
_CANNOT_LINK = (errno.EXDEV, errno.EPERM, errno.EMLINK, errno.ENOTSUP, errno.EOPNOTSUPP)


def extend(snapshot: Path, common: Path) -> None:
    """Adds what the clone has gained. Whatever a ref named before the call is then in it."""
    objects, ours = common / "objects", snapshot / "objects"
    link_objects(objects, ours)
    if lenders := layout.borrowed_objects(objects):
        lines = "".join(f"{lender}\n" for lender in lenders)
        files.write_script(ours / "info/alternates", lines)
    # git-lfs looks beside each folder that git borrows objects from.
    _link_by_hash(lfs_objects(common), snapshot / "lfs/objects")


def link_objects(source: Path, target: Path) -> None:
    (target / "pack").mkdir(parents=True, exist_ok=True)
    # A gc moves loose objects to packs, and old packs to new ones, before it deletes them.
    _link_by_hash(source, target)
    linked: list[str] = []
    while linked != (packs := _packs_in(source / "pack")):
        for name in (linked := packs):
            link(source / "pack" / name, target / "pack" / name)


def lfs_objects(common: Path) -> Path:
    return common / git.clone_config(common).get("lfs.storage", "lfs") / "objects"


def can_link(common: Path, folder: Path) -> bool:
    try:
        os.link(common / "HEAD", folder / "trial")
    except OSError as error:
        return error.errno != errno.EXDEV
    os.unlink(folder / "trial")
    return True


def link(source: Path | str, target: Path | str) -> None:
    """Copies where it must. A file that is there already, or has just gone, is no fault."""
    with suppress(FileExistsError, FileNotFoundError):
        try:
            os.link(source, target)
        except OSError as error:
            if error.errno not in _CANNOT_LINK:
                raise
            import shutil

            os.rename(shutil.copy(source, f"{target}{files.DRAFT_SUFFIX}"), target)


def _link_by_hash(source: Path | str, target: Path | str) -> None:
    """The files and folders whose names are hexadecimal, which leaves out what is half written."""
    with suppress(FileNotFoundError), os.scandir(source) as listing:
        if entries := [entry for entry in listing if _HEX.fullmatch(entry.name)]:
            os.makedirs(target, exist_ok=True)
        for entry in entries:
            add = _link_by_hash if entry.is_dir() else link
            add(entry.path, f"{target}/{entry.name}")


def _packs_in(folder: Path) -> list[str]:
    names = {name for name in files.names_in(folder) if not name.startswith((".", "tmp_"))}
    stems = sorted(name.removesuffix(".idx") for name in names if name.endswith(".idx"))
    return [stem + part for stem in stems for part in _PARTS_OF_A_PACK if stem + part in names]
