"""Takes over a worktree that release 0.1.0 had confined, and that has no private repository.

Its git worked in the worktree's own admin folder, and in a stand-in for the clone's git folder
that lay there. A supervisor copied new objects and the task's branch from that to the clone. One
that is still running goes on doing so, and its worktree is moved over at the next launch.
"""

import os
import re
import shutil
import subprocess
from contextlib import suppress
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files, names, untrusted
from groundcrew.foundation.locks import Lock
from groundcrew.git import layout
from groundcrew.git.layout import TaskWorktree
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox.git import carry
from groundcrew.sandbox.git.shared import RELEASED_STAND_IN

_LOOSE = re.compile(r"objects/[0-9a-f]{2}/([0-9a-f]{38}|[0-9a-f]{62})")
# They stood for the folders that hold the task's branch and its remote-tracking branch.
_HEADS, _PUSHED = "sandbox-heads", "sandbox-pushed"
# What git needs in an admin folder. An agent could write the rest, so that moves inside.
_STAYING = ("HEAD", "commondir", "gitdir", "locked", "config.worktree", "reftable", "info", "logs")


def hand_in(checkout: TaskWorktree, admin: Path, remote: str) -> None:
    """Does what its supervisor would have done next, under the lock that that takes."""
    clone = git.in_clone(checkout.common, checkout.common).with_variables(**git.AS_CREW)
    name = checkout.branch.rpartition("/")[2]
    refs = {_HEADS: "refs/heads", _PUSHED: f"refs/remotes/{remote}"}
    with Lock(f"carry-{names.file_stem(str(admin))}"):
        tips = {mirror: _commit_in(admin, f"{mirror}/{name}") for mirror in refs}
        _copy_objects(admin / RELEASED_STAND_IN, checkout.common, clone)
        carry.lfs_files(admin / RELEASED_STAND_IN, checkout.common)
        for mirror, tip in tips.items():
            ref, agreed = (
                f"{refs[mirror]}/{checkout.branch}",
                _commit_in(admin, f"{mirror}/.{name}"),
            )
            if tip and tip != agreed:
                if (lock := checkout.common / f"{ref}.lock").is_symlink():
                    lock.unlink()  # that of a supervisor that was killed
                if clone.attempt("update-ref", "--no-deref", ref, tip, agreed or "").ok:
                    untrusted.write(admin, f"{mirror}/.{name}", f"{tip}\n".encode())


def copy_into(private: PrivateRepo, folder: Path) -> None:
    """The agent's stash, tags and branches, its submodules, and a rebase that it had begun."""
    admin, clone = private.admin, git.in_clone(private.common, private.common)
    stand_in, (tasks, _, name) = admin / RELEASED_STAND_IN, private.branch.rpartition("/")
    refs = {path: f"{RELEASED_STAND_IN}/{path}" for path in _files_in(stand_in, "refs")}
    refs |= {f"{tasks}{path[len(_HEADS) :]}": path for path in _files_in(admin, _HEADS)}
    if _commit_in(admin, f"{_HEADS}/{name}") == _commit_in(admin, f"{_HEADS}/.{name}"):
        refs.pop(private.branch, None)  # the clone's is as new, or newer
    for ref, path in refs.items():
        commit = _commit_in(admin, path)
        if not commit or "/." in ref or ref.startswith("refs/remotes/") or ref.endswith(".lock"):
            continue
        # Such a branch was copied to the clone, where the user may have added to it.
        if not (ref.startswith("refs/heads/") and clone.contains(ref, commit)):
            untrusted.write(folder, ref, f"{commit}\n".encode(), mode=0o666)
    for path in _files_in(stand_in, "logs"):
        _copy(stand_in, path, folder)
    for top in {*_moving(admin), "logs"}.difference([RELEASED_STAND_IN, _HEADS, _PUSHED]):
        for path in _files_in(admin, top) if (admin / top).is_dir() else [top]:
            _copy(admin, path, folder)
    for module in layout.module_names(admin):
        for needed in ("objects", "refs"):
            (folder / "modules" / module / needed).mkdir(parents=True, exist_ok=True)


def clear(admin: Path) -> None:
    """Once it has all been copied. The stand-in goes last, since it says that this is to do."""
    links = [path for path in untrusted.files_below(admin) if (admin / path).is_symlink()]
    for path in (*links, *sorted(_moving(admin), key=lambda name: name == RELEASED_STAND_IN)):
        untrusted.delete(admin / path)


def _moving(admin: Path) -> set[str]:
    return set(os.listdir(admin)).difference(_STAYING, layout.index_files(admin))


def _files_in(root: Path, folder: str) -> list[str]:
    paths = untrusted.files_below(root, folder) if untrusted.is_folder(root, folder) else []
    return [path for path in paths if not (root / path).is_symlink()]


def _commit_in(root: Path, path: str) -> str | None:
    line = "" if untrusted.first_link(root, path) else untrusted.read_line(root / path)
    return line if git.OBJECT_ID.fullmatch(line) and line.strip("0") else None


def _copy(root: Path, path: str, folder: Path) -> None:
    if (root / path).is_file() and not (root / path).is_symlink():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(root / path, folder / path)


def _copy_objects(stand_in: Path, common: Path, clone: git.Git) -> None:
    """All of them, since the index and the reflog of the user's worktree name any."""
    for path in _files_in(stand_in, "objects"):
        with suppress(FileNotFoundError):
            if _LOOSE.fullmatch(path) and not (common / path).exists():
                with untrusted.open_below(stand_in, path) as source:
                    files.write_atomically(common / path, source.read(), mode=0o444, durable=False)
            elif path.startswith("objects/pack/pack-") and path.endswith(".idx"):
                _copy_pack(stand_in, f"{path.removesuffix('.idx')}.pack", common, clone)


def _copy_pack(stand_in: Path, path: str, common: Path, clone: git.Git) -> None:
    """Git makes the index anew: a false one would stand in front of the user's own objects."""
    if not (common / path).exists():
        promised = ["--promisor"] if (stand_in / path).with_suffix(".promisor").exists() else []
        with untrusted.open_below(stand_in, path) as pack:
            argv = clone.argv("index-pack", "--stdin", *promised)
            subprocess.run(argv, env=clone.environment(), stdin=pack, capture_output=True)
