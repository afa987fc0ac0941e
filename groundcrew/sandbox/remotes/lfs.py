"""Moves one LFS file between an agent and a remote. The user's own git-lfs does the talking."""

import hashlib
import re

from groundcrew import git
from groundcrew.foundation.errors import CrewError
from groundcrew.sandbox.remotes import own
from groundcrew.sandbox.remotes.errand import Errand

_FILE = re.compile(r"([0-9a-f]{64}) ([0-9]{1,15})")
_POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:{}\nsize {}\n"
# What crew takes from `.lfsconfig`.
_SAYS_WHERE = re.compile(r"lfs\.(url|pushurl)|remote\..*\.lfs(push)?url")


def transfer(errand: Errand, file: str) -> None:
    """`file` is its hash and its size. Its content comes or goes by the agent's streams."""
    if not (found := _FILE.fullmatch(file)):
        raise CrewError("that does not name an LFS file.")
    remote = errand.remote
    tracked = own.on_default_branch(remote.users, remote.settings, ".lfsconfig")
    places = [(key, value) for key, value in tracked if _SAYS_WHERE.fullmatch(key)]
    stand_in = errand.stand_in(errand.scratch / "git", places)
    if remote.service == own.PUSH:
        _upload(errand, stand_in, found[1])
        return
    pointer = errand.scratch / "pointer"
    pointer.write_text(_POINTER.format(*found.groups()))
    argv, environment = stand_in.argv("lfs", "smudge"), stand_in.environment()
    environment.pop("GIT_LFS_SKIP_SMUDGE", None)
    with (
        pointer.open("rb") as asked,
        errand.running(argv, environment, stdin=asked, stdout=errand.agent.writer),
    ):
        pass


def _upload(errand: Errand, stand_in: git.Git, name: str) -> None:
    copy = errand.scratch / "git/lfs/objects" / name[:2] / name[2:4] / name
    copy.parent.mkdir(parents=True)
    digest = hashlib.sha256()
    with copy.open("wb") as target:
        while chunk := errand.agent.reader.read(1 << 20):
            digest.update(chunk)
            target.write(chunk)
    if digest.hexdigest() != name:  # a remote that is a folder would take it all the same
        raise CrewError(f"the LFS file {name} does not have that hash.")
    errand.run(stand_in, "lfs", "push", "--object-id", "origin", name)
