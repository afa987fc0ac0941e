"""Brings a commit out of a private repository, whole or not at all.

It is fetched into a quarantine, as a push is, so the clone never holds anything that was refused.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from groundcrew import git
from groundcrew.foundation import files, untrusted
from groundcrew.git import snapshot
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox.git.sides import AgentsGit

FETCH = (
    *("fetch", "--quiet", "--no-tags", "--no-prune", "--no-recurse-submodules"),
    *("--no-write-fetch-head", "--no-write-commit-graph"),
)
_SOURCE = "groundcrew-sandbox"
# Checked objects always arrive as a pack. One for each commit would soon have git repack the whole
# clone, so those of up to about a hundred objects are unpacked, as git does.
_SMALL_INDEX_BYTES, _SMALL_PACK_BYTES = 4000, 16_000_000
_LFS_FILE = re.compile(r"lfs/objects/([0-9a-f]{2})/([0-9a-f]{2})/(\1\2[0-9a-f]{60})")


def commit(private: PrivateRepo, agents: AgentsGit, clone: git.Git, wanted: str) -> None:
    """Raises a GitError with git's reason if the clone cannot have it. It writes no ref."""
    objects = private.common / "objects"
    with _quarantine_in(objects) as quarantine:
        apart = clone.with_variables(GIT_OBJECT_DIRECTORY=str(quarantine)).with_objects_of(objects)
        _fetching(apart, agents, private.common).run(*FETCH, agents.upload_pack(), _SOURCE, wanted)
        for mark in quarantine.glob("pack/*.promisor"):
            mark.unlink()  # the remote has promised nothing of what an agent made
        # A fetch exits with 0 when it refuses a commit whose history is cut short.
        walk = ("rev-list", "--quiet", "--objects", "--missing=allow-promisor")
        walked = apart.attempt(*walk, f"{wanted}^{{commit}}", "--not", "--all")
        if not walked.ok:
            raise git.GitError(
                f"your clone lacks part of the history of {wanted[:12]}. If that came from a "
                "shallow fetch, have the agent fetch it again with --unshallow "
                f"({' '.join(git.why_failed(walked).split())})"
            )
        _admit(quarantine, clone, objects)


def lfs_files(folder: Path, common: Path) -> None:
    """Those that the clone lacks. Each is named for its hash, and is copied only if that holds."""
    if not untrusted.is_folder(folder, "lfs/objects"):
        return
    store = snapshot.lfs_objects(common)
    for path in untrusted.files_below(folder, "lfs/objects"):
        named = None if (folder / path).is_symlink() else _LFS_FILE.fullmatch(path)
        if named and not (target := store.joinpath(*named.groups())).exists():
            _copy_if_true(folder, path, target)


def _fetching(clone: git.Git, agents: AgentsGit, common: Path) -> git.Git:
    settings = ["fetch.fsckObjects=true", "fetch.bundleURI=", f"remote.{_SOURCE}.url={agents.path}"]
    if any(key.endswith((".promisor", ".partialclone")) for key in git.clone_config(common)):
        # Else git refuses a new tree that names a file which this partial clone has yet to fetch.
        # The private repository ignores the filter, or the check that follows finds the gap.
        settings.append(f"remote.{_SOURCE}.promisor=true")
        settings.append(f"remote.{_SOURCE}.partialCloneFilter=blob:limit=1g")
    return agents.remote_for(clone).with_settings(*settings)


@contextmanager
def _quarantine_in(objects: Path) -> Iterator[Path]:
    folder = objects / f"tmp_objdir-groundcrew-{os.urandom(4).hex()}"  # a name that gc clears
    folder.mkdir()
    try:
        (folder / "pack").mkdir()
        yield folder
    finally:
        untrusted.delete(folder)


def _admit(quarantine: Path, clone: git.Git, objects: Path) -> None:
    for index in quarantine.glob("pack/*.idx"):
        pack = index.with_suffix(".pack")
        if index.stat().st_size <= _SMALL_INDEX_BYTES and pack.stat().st_size <= _SMALL_PACK_BYTES:
            clone.run("unpack-objects", "-q", stdin=pack.read_bytes())
            index.unlink()
    snapshot.link_objects(quarantine, objects)


def _copy_if_true(root: Path, path: str, target: Path) -> None:
    import hashlib
    import shutil

    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".{os.urandom(6).hex()}{files.DRAFT_SUFFIX}")
    try:
        with (
            suppress(FileNotFoundError),
            untrusted.open_below(root, path) as source,
            draft.open("w+b") as copy,
        ):
            shutil.copyfileobj(source, copy)
            copy.seek(0)
            if hashlib.file_digest(copy, "sha256").hexdigest() == target.name:
                draft.rename(target)
    finally:
        draft.unlink(missing_ok=True)
