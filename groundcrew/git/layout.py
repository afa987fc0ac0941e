"""Where git keeps things, as gitrepository-layout(5) has it. Nothing here starts a process."""

import os
from collections.abc import Iterator
from pathlib import Path

import msgspec

from groundcrew.foundation import files, untrusted


class TaskWorktree(msgspec.Struct, frozen=True):
    """A worktree, its clone's git folder, and its own administrative folder inside that."""

    worktree: Path
    common: Path
    admin: Path | None  # with its HEAD and index; None if git has none
    workspace: Path
    branch: str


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
    for name in files.names_in(common / "worktrees"):
        admin = common / "worktrees" / name
        if path := worktree_of(admin):
            yield admin, path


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


def packed_ref(common: Path, ref: str) -> bytes | None:
    packed = untrusted.read(common / "packed-refs", limit=1 << 30) or b""
    end = packed.find(os.fsencode(f" {ref}\n"))
    return packed[packed.rfind(b"\n", 0, end) + 1 : end] if end > 0 else None


def borrowed_objects(common: Path) -> list[str]:
    """The object folders of a clone made with --reference or --shared."""
    alternates = common / "objects/info/alternates"
    lines = os.fsdecode(alternates.read_bytes()).splitlines() if alternates.exists() else []
    named = (line for line in lines if line and not line.startswith("#"))
    return [os.path.realpath(common / "objects" / line) for line in named]
