"""What a confined git may write of the clone behind a worktree.

The clone's git folder is read-only but for the worktree's own folder there. What git writes in the
stand-in is carried to the clone from outside. Seatbelt can show no stand-in, so there new loose
objects and the task's branch are writable too.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files, names, process, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.locks import Lock
from groundcrew.git import layout
from groundcrew.git.layout import TaskWorktree
from groundcrew.sandbox.git import stand_in
from groundcrew.sandbox.git.mirror import SharedClone
from groundcrew.sandbox.git.refs import MirroredRef
from groundcrew.sandbox.policy import Grant, read, write
from groundcrew.sandbox.runners import runner

# Git removes a folder of refs once it is empty, and a mount does not follow it when it comes back.
_ANCHOR = ".groundcrew"
# These say where a worktree is, and what its settings are.
_GUARDED = ("commondir", "gitdir", "config.worktree")
# The folders there that stand for the folders of its two refs.
_MIRRORS = ("sandbox-heads", "sandbox-pushed")
_OBJECT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def prepare(checkout: TaskWorktree, remote: str) -> None:
    """Readies the clone. No agent may have been granted this worktree yet."""
    if checkout.admin is None:
        return
    common, own = checkout.common.resolve(), _own_folder(checkout, checkout.admin)
    (own / "config.worktree").touch()
    clone = shared(checkout, remote)
    for ref in clone.refs:
        ref.own.parent.mkdir(exist_ok=True)
        # The remote may have a branch with the very name of the prefix.
        with suppress(FileExistsError, NotADirectoryError):
            (ref.real.parent / _ANCHOR).mkdir(parents=True, exist_ok=True)
        untrusted.delete(Path(f"{ref.own}.lock"))  # of a git that was killed
    clone.tend()
    if clone.own:
        clone.side_branches(clone.own).give_up_carried()
        stand_in.lay(own, common, [ref.real.parent for ref in clone.refs])
    else:
        for name in ("objects/info", "objects/pack", *(["lfs"] if _has_lfs() else [])):
            (common / name).mkdir(exist_ok=True)
        _pack_loose_objects(common)


def shared(checkout: TaskWorktree, remote: str) -> SharedClone:
    common = checkout.common.resolve()
    if checkout.admin is None or not runner.HAS_NAMESPACES:
        return SharedClone(str(common), checkout.branch)
    own = common / "worktrees" / checkout.admin.name
    mirrors = zip(_refs(checkout, remote), _MIRRORS, strict=True)
    refs = [MirroredRef(str(common), ref, str(own / name)) for ref, name in mirrors]
    has_ref_files = not (common / "reftable").is_dir()
    return SharedClone(str(common), checkout.branch, str(own), refs if has_ref_files else [])


def grants(checkout: TaskWorktree, remote: str, kit: Path) -> list[Grant]:
    """`kit` takes files that must stay as they are while the sandbox runs."""
    worktree = way_to(checkout)[-1]
    require_no_links(worktree / ".git")
    granted = [Grant(str(worktree), "write", source=str(worktree))]
    if checkout.admin is None:
        return granted

    common, own = checkout.common.resolve(), _own_folder(checkout, checkout.admin)
    granted.append(_showing(worktree / ".git", f"gitdir: {own}\n", kit))
    granted += read(common, *layout.borrowed_objects(common))
    granted += write(own, common / "reftable") + read(*(own / name for name in _GUARDED))
    if not runner.HAS_NAMESPACES:
        return granted + _without_stand_in(common, _refs(checkout, remote)[0])
    for ref in shared(checkout, remote).refs:
        if ref.real.parent.is_dir():
            granted.append(Grant(str(ref.real.parent), "write", source=ref.own_folder))
        granted += write(ref.own_folder)
    return [*granted, _showing(own / "commondir", f"{stand_in.NAME}\n", kit)]


def _without_stand_in(common: Path, branch: str) -> list[Grant]:
    refs = (branch, f"{branch}.lock", f"logs/{branch}", "packed-refs.lock")
    writable = (*refs, "refs/remotes", "logs/refs/remotes", "objects", "lfs")
    granted = write(*(common / name for name in writable)) + read(common / "objects/info")
    # A partial clone fetches nothing but packs.
    is_partial = any(name.endswith(".promisor") for name in os.listdir(common / "objects/pack"))
    return granted if is_partial else granted + read(common / "objects/pack")


def way_to(checkout: TaskWorktree) -> list[Path]:
    """The folders below the workspace, down to the worktree, as they are if none is a link."""
    workspace = checkout.workspace.parent.resolve() / checkout.workspace.name
    parts = checkout.worktree.relative_to(checkout.workspace).parts
    return [workspace.joinpath(*parts[: depth + 1]) for depth in range(len(parts))]


def require_no_links(*paths: Path) -> None:
    for path in paths:
        if os.path.realpath(path) != str(path):
            raise CrewError(
                f"{path} leads elsewhere by a symbolic link, which an agent may have made. "
                "The sandbox will not follow it: remove the link."
            )


def _showing(file: Path, text: str, kit: Path) -> Grant:
    source = kit.resolve() / names.file_stem(str(file))
    files.write_script(source, text)
    return Grant(str(file), "read", source=str(source))


def _own_folder(checkout: TaskWorktree, admin: Path) -> Path:
    own = checkout.common.resolve() / "worktrees" / admin.name
    require_no_links(*(own / name for name in (*_GUARDED, *_MIRRORS)))
    return own


def _refs(checkout: TaskWorktree, remote: str) -> tuple[str, str]:
    """The task's branch, and git's note of how far it has been pushed."""
    return f"refs/heads/{checkout.branch}", f"refs/remotes/{remote}/{checkout.branch}"


def _has_lfs() -> bool:
    return process.find_program("git-lfs") is not None


def _pack_loose_objects(common: Path) -> None:
    """Copies the user's latest work out of reach. Git reads a packed copy before a loose one."""
    loose: list[str] = []
    for folder in os.scandir(common / "objects"):
        if len(folder.name) == 2 and folder.is_dir(follow_symlinks=False):
            with suppress(FileNotFoundError):
                found = (f for f in os.scandir(folder) if f.is_file(follow_symlinks=False))
                loose += filter(_OBJECT.fullmatch, (folder.name + file.name for file in found))
    if not loose:
        return
    pack = ("pack-objects", "-q", "--incremental", "--non-empty", "--window=0")
    with Lock(f"pack-{names.file_stem(str(common))}"):
        listed = "\n".join([*loose, ""]).encode()
        git.in_clone(common, common).attempt(*pack, common / "objects/pack/pack", stdin=listed)
