"""What a confined git may write of the clone behind a worktree.

The clone's git folder is read-only but for what a commit needs: the worktree's own folder there,
new loose objects, and the task's branch.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from groundcrew import files, names, process
from groundcrew.errors import CrewError
from groundcrew.locks import Lock
from groundcrew.sandbox import runner
from groundcrew.sandbox.clones import SharedClone
from groundcrew.sandbox.policy import Grant, read, write
from groundcrew.sandbox.refs import MirroredRef
from groundcrew.session.confinement import stand_in
from groundcrew.session.model import Checkout

# Git removes a folder of refs once it is empty, and a mount does not follow it when it comes back.
_ANCHOR = ".groundcrew"
# These say where a worktree is, and what its settings are.
_GUARDED = ("commondir", "gitdir", "config.worktree")
# The folders there that stand for the folders of its two refs.
_MIRRORS = ("sandbox-heads", "sandbox-pushed")
_PACK_SECONDS = 120
_OBJECT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def prepare(checkout: Checkout, remote: str) -> None:
    """Readies the clone. No agent may have been granted this worktree yet."""
    if checkout.private is None:
        return
    common, own = checkout.common.resolve(), _own_folder(checkout, checkout.private)
    (own / "config.worktree").touch()
    for name in ("objects/info", "objects/pack", *(["lfs"] * _has_lfs())):
        (common / name).mkdir(exist_ok=True)
    clone = shared(checkout, remote)
    for ref in clone.refs:
        ref.own.parent.mkdir(exist_ok=True)
        # The remote may have a branch with the very name of the prefix.
        with suppress(FileExistsError, NotADirectoryError):
            (ref.real.parent / _ANCHOR).mkdir(parents=True, exist_ok=True)
        Path(f"{ref.own}.lock").unlink(missing_ok=True)  # of a git that was killed
    clone.tend()
    _pack_loose_objects(common)
    if runner.HAS_NAMESPACES:
        stand_in.lay(own / stand_in.NAME, common, [ref.real.parent for ref in clone.refs])


def shared(checkout: Checkout, remote: str) -> SharedClone:
    common = checkout.common.resolve()
    if checkout.private is None or not runner.HAS_NAMESPACES or (common / "reftable").is_dir():
        return SharedClone(str(common), [])
    own = common / "worktrees" / checkout.private.name
    mirrors = zip(_refs(checkout, remote), _MIRRORS, strict=True)
    return SharedClone(
        str(common), [MirroredRef(str(common), ref, str(own / name)) for ref, name in mirrors]
    )


def grants(checkout: Checkout, remote: str, kit: Path) -> list[Grant]:
    """`kit` takes files that must stay as they are while the sandbox runs."""
    worktree = way_to(checkout)[-1]
    require_no_links(worktree / ".git")
    granted = [Grant(str(worktree), "write", source=str(worktree))]
    if checkout.private is None:
        return granted

    common, own = checkout.common.resolve(), _own_folder(checkout, checkout.private)
    granted.append(_showing(worktree / ".git", f"gitdir: {own}\n", kit))
    granted += read(common, *_borrowed_objects(common))
    granted += write(own, *(common / name for name in ("objects", "lfs", "reftable")))
    granted += read(*(own / name for name in _GUARDED), common / "objects/info")
    # A partial clone fetches nothing but packs.
    if not any(name.endswith(".promisor") for name in os.listdir(common / "objects/pack")):
        granted += read(common / "objects/pack")

    if not runner.HAS_NAMESPACES:  # Seatbelt can allow a file that is not there yet
        branch = _refs(checkout, remote)[0]
        own_branch = (branch, f"{branch}.lock", f"logs/{branch}", "packed-refs.lock")
        return granted + write(
            *(common / n for n in (*own_branch, "refs/remotes", "logs/refs/remotes"))
        )
    for ref in shared(checkout, remote).refs:
        if ref.real.parent.is_dir():
            granted.append(Grant(str(ref.real.parent), "write", source=ref.own_folder))
        granted += write(ref.own_folder)
    return [*granted, _showing(own / "commondir", f"{stand_in.NAME}\n", kit)]


def way_to(checkout: Checkout) -> list[Path]:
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
    files.write_atomically(source, os.fsencode(text), durable=False)
    return Grant(str(file), "read", source=str(source))


def _own_folder(checkout: Checkout, private: Path) -> Path:
    own = checkout.common.resolve() / "worktrees" / private.name
    require_no_links(*(own / name for name in (*_GUARDED, *_MIRRORS)))
    return own


def _refs(checkout: Checkout, remote: str) -> tuple[str, str]:
    """The task's branch, and git's note of how far it has been pushed."""
    return f"refs/heads/{checkout.branch}", f"refs/remotes/{remote}/{checkout.branch}"


def _has_lfs() -> bool:
    return process.find_program("git-lfs") is not None


def _borrowed_objects(common: Path) -> list[str]:
    """The object folders of a clone made with --reference or --shared."""
    alternates = common / "objects/info/alternates"
    lines = os.fsdecode(alternates.read_bytes()).splitlines() if alternates.exists() else []
    return [os.path.realpath(common / "objects" / line) for line in lines if line[:1] not in "#"]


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
        process.run(
            ["git", "--git-dir", common, *pack, common / "objects/pack/pack"],
            cwd=common,
            stdin="\n".join([*loose, ""]).encode(),
            timeout=_PACK_SECONDS,
        )
