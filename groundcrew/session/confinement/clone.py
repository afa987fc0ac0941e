"""What a confined git may write of the clone behind a worktree.

The clone's git folder is read-only but for what a commit needs: the worktree's own folder, new
loose objects, and the folder of task branches. Git also wants to write at the top, where a new
`commondir` would make the user's own git run an agent's code. So inside the sandbox, the worktree's
`commondir` names a stand-in that links to the real folders and keeps the rest to itself.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from groundcrew import files, names, process
from groundcrew.errors import CrewError
from groundcrew.locks import Lock
from groundcrew.sandbox import runner
from groundcrew.sandbox.folder import remove
from groundcrew.sandbox.policy import Grant, read, write
from groundcrew.session.model import Checkout

STAND_IN = "sandbox"
# Git removes a folder of refs once it is empty, and a mount does not follow it when it comes back.
_ANCHOR = ".groundcrew"
# These say where a worktree is, and what its settings are.
_GUARDED = ("commondir", "gitdir", "config.worktree")
_LINKED = (
    *("HEAD", "objects", "hooks", "info", "worktrees"),
    *("lfs", "shallow", "reftable", "refs/heads"),
)
# Git locks a file beside the end of a chain of links, but gives up following it after five.
_LINKS_BEYOND_GITS_REACH = 6
_PACK_SECONDS = 120
_OBJECT = re.compile(r"[0-9a-f]{40}|[0-9a-f]{64}")


def prepare(checkout: Checkout, remote: str) -> None:
    """Readies the clone. No agent may have been granted this worktree yet."""
    if checkout.private is None:
        return
    common, own = checkout.common.resolve(), _own_folder(checkout, checkout.private)
    (own / "config.worktree").touch()
    branches, pushed = _branch_folders(checkout, remote)
    _make_folders(common, [branches, pushed])
    _pack_loose_objects(common)
    if runner.HAS_NAMESPACES:
        _lay_stand_in(own / STAND_IN, common, pushed)


def grants(checkout: Checkout, remote: str, kit: Path) -> list[Grant]:
    """`kit` takes a file that must stay as it is while the sandbox runs."""
    workspace = checkout.workspace.parent.resolve() / checkout.workspace.name
    worktree = workspace / checkout.worktree.relative_to(checkout.workspace)
    require_no_links(worktree / ".git")
    # A mount point can be neither renamed nor replaced by a link.
    granted = write(worktree, *(above for above in worktree.parents if workspace in above.parents))
    granted += read(worktree / ".git")
    if checkout.private is None:
        return granted

    common, own = checkout.common.resolve(), _own_folder(checkout, checkout.private)
    branches, pushed = _branch_folders(checkout, remote)
    granted += read(common, *_borrowed_objects(common))
    granted += write(own, branches, pushed, *(common / n for n in ("objects", "lfs", "reftable")))
    granted += read(*(own / name for name in _GUARDED), common / "objects/info")
    # A partial clone fetches nothing but packs.
    if not any(name.endswith(".promisor") for name in os.listdir(common / "objects/pack")):
        granted += read(common / "objects/pack")
    if not runner.HAS_NAMESPACES:
        shared = ("packed-refs.lock", "refs/remotes", "logs/refs/remotes")
        return granted + write(
            *(common / n for n in shared), common / "logs/refs/heads" / checkout.branch
        )
    pointer = kit / f"commondir-{names.file_stem(str(own))}"
    files.write_atomically(pointer, f"{STAND_IN}\n".encode(), durable=False)
    return [*granted, Grant(str(own / "commondir"), "read", source=str(pointer.resolve()))]


def require_no_links(*paths: Path) -> None:
    for path in paths:
        if os.path.realpath(path) != str(path):
            raise CrewError(
                f"{path} leads elsewhere by a symbolic link, which an agent may have made. "
                "The sandbox will not follow it: remove the link."
            )


def _own_folder(checkout: Checkout, private: Path) -> Path:
    own = checkout.common.resolve() / "worktrees" / private.name
    require_no_links(*(own / name for name in _GUARDED))
    return own


def _branch_folders(checkout: Checkout, remote: str) -> tuple[Path, Path]:
    """Where git puts the lock files of the task's branch, and of its note of the last push."""
    refs, prefix = checkout.common.resolve() / "refs", checkout.branch.rpartition("/")[0]
    return refs / "heads" / prefix, refs / "remotes" / remote / prefix


def _make_folders(common: Path, branches: list[Path]) -> None:
    wanted = [common / "objects/info", common / "objects/pack"]
    if not (common / "reftable").is_dir():
        wanted += [folder / _ANCHOR for folder in branches]
    if process.find_program("git-lfs"):
        wanted.append(common / "lfs")
    for folder in wanted:
        # The remote may have a branch with the very name of the prefix.
        with suppress(FileExistsError, NotADirectoryError):
            folder.mkdir(parents=True, exist_ok=True)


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


def _lay_stand_in(stand_in: Path, common: Path, pushed: Path) -> None:
    """All but the stash is laid anew, since the user's config and refs may have changed."""
    for folder, kept in ((stand_in, ("refs", "logs")), (stand_in / "refs", ("stash",))):
        if folder.is_symlink() or not folder.is_dir():
            remove(folder)
            folder.mkdir()
        for name in set(os.listdir(folder)).difference(kept):
            remove(folder / name)

    for name in _LINKED:
        if (common / name).exists():
            (stand_in / name).symlink_to(common / name)
    target = common / "packed-refs"
    for number in reversed(range(_LINKS_BEYOND_GITS_REACH)):
        link = stand_in / (f"packed-refs-{number}" if number else "packed-refs")
        link.symlink_to(target)
        target = link
    (stand_in / "config").write_bytes((common / "config").read_bytes())
    for name in ("refs/remotes", "refs/tags", "refs/notes"):
        _copy_refs(common / name, stand_in / name, shared=pushed)


def _copy_refs(source: Path, copy: Path, *, shared: Path) -> None:
    with suppress(FileNotFoundError):  # the user's git may be packing them just now
        if source == shared:
            copy.symlink_to(source)
        elif source.is_dir():
            copy.mkdir()
            for name in os.listdir(source):
                _copy_refs(source / name, copy / name, shared=shared)
        elif source.suffix != ".lock":
            copy.write_bytes(source.read_bytes())
