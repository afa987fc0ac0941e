"""The repository that a confined git has to itself, and what crew remembers of it.

WORKSPACE/.groundcrew/git/<repo>/
    repository/   the git folder, and the only part that an agent can write
    borrowed/     the clone's objects and LFS files, as hard links
    agreed.json   where it and the clone last stood
    given.json    the refs and settings that it got from the clone
    created.json  the branches that its pushes have created, and where it left each
"""

import os
import zlib
from contextlib import suppress
from pathlib import Path
from typing import TypeVar

import msgspec

from groundcrew.config.locate import MARKER_PATH
from groundcrew.foundation import names, untrusted
from groundcrew.foundation.files import Stored
from groundcrew.git import Git, in_clone, layout

T = TypeVar("T")

FOLDER = f"{MARKER_PATH.partition('/')[0]}/git"
REPOSITORY, BORROWED, AGREED, GIVEN = "repository", "borrowed", "agreed.json", "given.json"
CREATED = "created.json"
# In the worktree's admin folder: the settings that keep the user's git from the agent's code.
GUARD = "groundcrew-guard"

_STAMPED = (
    *("packed-refs", "reftable/tables.list", "shallow"),
    *("info/sparse-checkout", "config.worktree"),
)


class Agreed(Stored):
    repo: str = ""
    # The commit that both sides had checked out, and the ref that HEAD named on each.
    head: str | None = None
    agent_on: str | None = None
    user_on: str | None = None
    # Where both had the task's branch, and its remote-tracking branch.
    branch: str | None = None
    pushed: str | None = None
    # Commits that crew was about to put in the clone. Finding one there is no move of the user's.
    offered_head: str | None = None
    offered_branch: str | None = None
    is_sparse: bool = False
    # The HEAD of each submodule, by the name of its git folder.
    modules: dict[str, str] = {}
    # The default branch as the remote itself gave it, and the commit that made crew ask.
    upstream: str | None = None
    asked_for: str | None = None
    # A commit that the agent's git takes for the remote's, which the remote did not answer about.
    unconfirmed: str | None = None
    # While these hold, there is nothing to do.
    agents_stamp: int = 0
    users_stamp: int = 0
    # Why the two differ, for status. After `failures` in a row, crew tries again at `retry_at`.
    trouble: str | None = None
    failures: int = 0
    retry_at: float | None = None


class Given(Stored):
    made_at: int = 0
    refs: dict[str, str] = {}
    settings: list[tuple[str, str]] = []
    shallow: list[str] = []
    # The path of each submodule that crew checked out, by the name of its git folder.
    submodules: dict[str, str] = {}
    # The path at which it looks for what it borrows. A workspace can be moved under an agent.
    borrowed_at: str = ""


class Created(Stored):
    # Whole refs, by the remote's URL without its login.
    branches: dict[str, list[str]] = {}
    # Likewise, the commit that it last pushed to each ref, whether or not it created that.
    commits: dict[str, dict[str, str]] = {}


class PrivateRepo:
    def __init__(self, checkout: layout.TaskWorktree, admin: Path) -> None:
        workspace = checkout.workspace.parent.resolve() / checkout.workspace.name
        self.repo = str(checkout.worktree.relative_to(checkout.workspace))
        self.worktree = workspace / self.repo
        self.clone, self.common, self.admin = checkout.clone, checkout.common, admin
        self.branch = f"refs/heads/{checkout.branch}"
        self.home = home_of(workspace, self.repo)
        self.workspaces = workspace.parent
        self.folder = self.home / REPOSITORY
        self.borrowed_in_clone = borrowed_in_clone(self.common, workspace.name)
        self.refs = refs_in_clone(workspace.name)

    @classmethod
    def of(cls, checkout: layout.TaskWorktree) -> "PrivateRepo | None":
        """None for a worktree that no sandbox has had."""
        repo = str(checkout.worktree.relative_to(checkout.workspace))
        is_there = checkout.admin and os.path.isdir(home_of(checkout.workspace, repo) / REPOSITORY)
        return cls(checkout, checkout.admin) if checkout.admin and is_there else None

    @property
    def borrowed(self) -> Path:
        beside = self.home / BORROWED
        return beside if beside.is_dir() else self.borrowed_in_clone

    @property
    def object_folders(self) -> list[Path]:
        return [self.folder / "objects", self.borrowed / "objects"]

    @property
    def is_guarded(self) -> bool:
        """False once an agent has been launched with the sandbox off, and so works outside it."""
        return (self.admin / GUARD).exists()

    def agreed(self) -> Agreed:
        """If the file is lost, both sides count as having moved, which loses nothing."""
        return read(self.home / AGREED, Agreed) or Agreed(self.repo)

    def given(self) -> Given:
        return read(self.home / GIVEN, Given) or Given()

    def is_in_step(self, worktree: Git) -> bool:
        """Whether its index belongs with the commit that the worktree has outside the sandbox."""
        index = self.folder / "index"
        if index.is_symlink() or not (index.is_file() and self.is_guarded):
            return False
        agreed = self.agreed()
        return agreed.users_stamp == self.users_stamp() or worktree.resolve("HEAD") == [agreed.head]

    def agents_stamp(self, remote: str, draft: Path | None = None) -> int:
        """Changes whenever there may be something to carry out. It starts no process."""
        folder = draft or self.folder
        modules = [f"modules/{name}" for name in layout.module_names(folder)]
        logs = [f"{name}/{log}" for name in modules for log in ("logs/HEAD", "reftable")]
        return _stamp(folder, folder, [self.branch, self.tracking(remote)], logs)

    def users_stamp(self) -> int:
        return _stamp(self.admin, self.common, [self.branch], [])

    def tracking(self, remote: str) -> str:
        """Git's note of how far the task's branch has been pushed."""
        return self.branch.replace("refs/heads/", f"refs/remotes/{remote}/", 1)


def home_of(workspace: Path, repo: str) -> Path:
    return workspace / FOLDER / names.file_stem(repo)


def borrowed_in_clone(common: Path, slug: str) -> Path:
    """The snapshot of a workspace that is on a file system which hard links cannot reach."""
    return common / "groundcrew-borrowed" / slug


def guard_section(admin: Path) -> str:
    """The part of the clone's config that applies the guard to one worktree."""
    return f"includeIf.gitdir:./worktrees/{admin.name}"


def unguard(common: Path, admin: Path) -> None:
    """The caller holds the clone's lock. A section that stays in its config does no harm."""
    in_clone(common, common).attempt("config", "--remove-section", guard_section(admin))
    (admin / GUARD).unlink(missing_ok=True)


def refs_in_clone(slug: str) -> str:
    """Below it, `work/` holds commits that may be on no branch. The rest came from a remote."""
    return f"refs/groundcrew/sandbox/{slug}"


def read(file: Path, shape: type[T]) -> T | None:
    import json

    with suppress(OSError, ValueError):
        return msgspec.convert(json.loads(file.read_bytes()), shape)
    return None


def write(file: Path, value: Agreed | Given | Created) -> None:
    """With the standard library's JSON, which can hold a name that is not UTF-8."""
    import json

    untrusted.write(file.parent, file.name, json.dumps(msgspec.to_builtins(value)).encode())


def _stamp(own: Path, common: Path, refs: list[str], more: list[str]) -> int:
    """Of times too, since a ref may move and move back while crew is reading it."""
    current = untrusted.read_line(f"{own}/HEAD").removeprefix("ref: ").replace("\0", "")
    loose = [f"{own}/HEAD", *(f"{common}/{ref}" for ref in (*refs, current))]
    folders = dict.fromkeys([own, common])
    paths = [*loose, *(f"{folder}/{name}" for folder in folders for name in (*_STAMPED, *more))]
    facts = [*map(untrusted.read_line, loose), *map(_version, paths), layout.is_under_way(own)]
    return zlib.crc32(ascii(facts).encode())


def _version(path: str) -> tuple[int, int, int] | None:
    with suppress(OSError):
        status = os.lstat(path)
        return status.st_ino, status.st_size, status.st_mtime_ns
    return None
