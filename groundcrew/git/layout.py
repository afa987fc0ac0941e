"""Where git keeps things, as gitrepository-layout(5) has it. Nothing here starts a process."""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import msgspec

from groundcrew.foundation import untrusted

# What git keeps while a rebase, a merge or the like waits to be finished.
UNDER_WAY = ("rebase-merge", "rebase-apply", "MERGE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD")


class TaskWorktree(msgspec.Struct, frozen=True):
    """A worktree, its clone's git folder, and its own administrative folder inside that."""

    worktree: Path
    common: Path
    admin: Path | None  # with its HEAD and index; None if git has none
    workspace: Path
    branch: str
    clone: Path


def common_folder(clone: Path) -> Path | None:
    """The folder with a clone's objects, refs and config."""
    folder = linked_folder(clone) or clone / ".git"
    if shared := untrusted.read_line(folder / "commondir"):
        folder /= shared
    return Path(os.path.realpath(folder)) if os.path.isfile(folder / "HEAD") else None


def linked_folder(checkout: Path) -> Path | None:
    """What a `.git` file names. In a workspace, that is only a claim."""
    keyword, _, target = untrusted.read_line(checkout / ".git").partition(": ")
    return checkout / target if keyword == "gitdir" and "\0" not in target else None


def registered_worktrees(common: Path) -> Iterator[tuple[Path, str]]:
    """Each admin folder in a clone, and the path of the worktree that it says it serves."""
    try:
        with os.scandir(common / "worktrees") as listing:
            admins = sorted(entry.path for entry in listing if not entry.is_symlink())
    except (FileNotFoundError, NotADirectoryError):
        return
    for admin in admins:
        try:
            note = os.lstat(f"{admin}/gitdir")
        except OSError:
            continue
        folder, path = _registration(admin, (note.st_ino, note.st_size, note.st_ctime_ns))
        if path:
            yield folder, path


@lru_cache(maxsize=4096)
def _registration(admin: str, _version: tuple[int, int, int]) -> tuple[Path, str | None]:
    """Each of many removals asks about all of them, so a file is read again only once changed."""
    return Path(admin), worktree_of(Path(admin))


def worktree_of(admin: Path) -> str | None:
    named = untrusted.read_line(f"{admin}/gitdir")
    if not named or os.path.islink(admin):
        return None
    return os.path.dirname(os.path.normpath(os.path.join(admin, named)))


def names_back(worktree: Path, admin: Path) -> bool:
    linked = linked_folder(worktree)
    return linked is not None and linked.name == admin.name


def has_branch(common: Path, branch: str) -> bool | None:
    """None if the clone keeps its refs in a format that only git can read."""
    if os.path.isdir(common / "reftable"):
        return None
    ref = f"refs/heads/{branch}"
    return os.path.isfile(common / ref) or packed_ref(common, ref) is not None


def may_have_refs_below(common: Path, prefix: str) -> bool:
    """Loose ones are looked for first, since git packs a ref before it deletes its file."""
    if os.path.isdir(common / "reftable") or os.path.lexists(common / prefix):
        return True
    file = common / "packed-refs"
    return file.is_symlink() or os.fsencode(f" {prefix}/") in _packed_refs(common)


def _packed_refs(common: Path) -> bytes:
    return untrusted.read(common / "packed-refs", limit=1 << 30) or b""


def packed_ref(common: Path, ref: str) -> bytes | None:
    packed = _packed_refs(common)
    end = packed.find(os.fsencode(f" {ref}\n"))
    return packed[packed.rfind(b"\n", 0, end) + 1 : end] if end > 0 else None


def borrowed_objects(objects: Path) -> list[Path]:
    """The further object folders of a clone made with --reference or --shared."""
    found = [objects]
    for folder in found:  # which grows, since each may borrow in its turn
        lines = os.fsdecode(untrusted.read(folder / "info/alternates") or b"").splitlines()
        named = ((folder / line).resolve() for line in lines if line and not line.startswith("#"))
        found += [lender for lender in named if lender not in found]
    return found[1:]


def is_under_way(folder: Path) -> bool:
    return any(os.path.lexists(f"{folder}/{name}") for name in UNDER_WAY)


def module_names(folder: Path) -> list[str]:
    """The git folders below `modules`, where a submodule stays even once it is not checked out."""
    found = []
    if untrusted.is_folder(folder, "modules"):
        for parent, folders, names in os.walk(folder / "modules"):
            if "HEAD" in names and "objects" in folders:
                found.append(os.path.relpath(parent, folder / "modules"))
                folders[:] = {"modules"} & set(folders)
    return sorted(found)


def index_files(folder: Path) -> list[str]:
    """The index, and the parts that it has if it is split."""
    return [name for name in os.listdir(folder) if name == "index" or name[:12] == "sharedindex."]


def may_have_submodules(folder: Path) -> bool:
    """False if the index nowhere has a submodule's mode, which spares listing all of it."""
    parts = (untrusted.read(folder / name, limit=1 << 31) or b"" for name in index_files(folder))
    return any(0o160000.to_bytes(4) in part for part in parts)
