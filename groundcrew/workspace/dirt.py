"""What a worktree holds that no commit does. No git setting hides any of it."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.foundation import untrusted
from groundcrew.foundation.parallel import Job
from groundcrew.git import agents_repos, index, layout
from groundcrew.git.private import PrivateRepo
from groundcrew.workspace import filtered
from groundcrew.workspace.model import FilterSandbox

_STATUS = (
    *("status", "--porcelain=v2", "-z", "--branch", "--no-ahead-behind", "--no-renames"),
    "--untracked-files=all",
    # Git would otherwise run itself in each submodule, under that submodule's config.
    "--ignore-submodules=dirty",
)
# In `ls-files --stage -v`: a submodule, or a file that git has been told not to look at.
_NOTABLE_ENTRY = re.compile(r"\0(?:\S (160000)|[a-zS] \d+) \w+ \d\t([^\0]*)")
_FILE_ENTRY = re.compile(r"\0\S 100\d+ \w+ \d\t([^\0]*)")
_FOLDER_OF_ENTRY = re.compile(r"\t([^\0]*)/")
_MAX_NESTING = 8


class NestedRepo(msgspec.Struct, frozen=True):
    path: str
    folder: Path
    # Blobs that are in its index only, as in `Dirt`.
    staged: dict[str, str] = {}


class Dirt(msgspec.Struct):
    """Paths start at the worktree. One that ends in `/` is a whole folder."""

    branch: str | None = None
    head: str | None = None
    changed: list[str] = []
    ignored: list[str] = []
    # Tracked files that may hold more than git has, as a notebook does whose outputs are stripped.
    filtered: list[str] = []
    # Those that differ from the index only until their filter is applied.
    cleared: list[str] = []
    tracked_folders: set[str] = set()
    # Blobs that are in the index only: staged, and then changed again.
    staged: dict[str, str] = {}
    nested: list[NestedRepo] = []


class GitFolders(msgspec.Struct, frozen=True):
    common: Path
    admin: Path
    # What a confined agent's git finds at `admin`.
    private: Path | None = None
    filter_sandbox: FilterSandbox | None = None

    @classmethod
    def of(
        cls, common: Path, admin: Path, private: PrivateRepo | None, sandbox: FilterSandbox | None
    ) -> "GitFolders":
        inside = private.folder if private and private.is_guarded else None
        return cls(common, admin, inside, sandbox)


def glance(worktree: git.Git, folders: GitFolders, *, ignored: bool = False) -> Dirt:
    """What `git status` shows, in one process unless a filter is in play."""
    dirt, edited, staged = Dirt(), {}, set()
    for line in worktree.fields(*_STATUS, *(["--ignored=matching"] if ignored else [])):
        kind, _, rest = line.partition(" ")
        if kind == "#" and rest.startswith("branch.head ") and rest != "branch.head (detached)":
            dirt.branch = rest.removeprefix("branch.head ")
        elif kind == "#" and rest.startswith("branch.oid ") and rest != "branch.oid (initial)":
            dirt.head = rest.removeprefix("branch.oid ")
        elif kind == "!":
            dirt.ignored.append(rest)
        elif kind == "?":
            dirt.changed.append(rest)
        elif kind == "u":
            dirt.changed.append(rest.split(" ", 9)[-1])
        elif kind == "1":
            change, submodule, _, index_mode, mode, _, blob, path = rest.split(" ", 7)
            dirt.changed.append(path)
            if change[1] == "M" and mode == index_mode and mode.startswith("100"):
                edited[path] = blob
            if change[0] != ".":
                staged.add(path)
            if change[0] in "AMT" and change[1] != "." and submodule.startswith("N"):
                dirt.staged[path] = blob
    if not all(untrusted.is_below(path.removesuffix("/")) for path in dirt.changed):
        raise git.GitError(f"the index of {worktree.cwd} names files outside it")
    readable = [folders.common, *filter(None, [folders.private])]
    dirt.cleared = filtered.unchanged(worktree, edited, readable, folders.filter_sandbox)
    clean = set(dirt.cleared) - staged
    dirt.changed = [path for path in dirt.changed if path not in clean]
    return dirt


def search(
    worktree: git.Git, folders: GitFolders, *, ignored: bool = False, depth: int = 0
) -> Dirt:
    """Also looks into submodules, and at files marked assume-unchanged or skip-worktree."""
    listing = Job(lambda: worktree.run("ls-files", "-z", "--stage", "-v"))
    dirt = glance(worktree, folders, ignored=ignored)
    notable = _NOTABLE_ENTRY.findall("\0" + listing.result())
    root = worktree.cwd
    marked = (path for link, path in notable if not link)
    if hidden := [path for path in marked if os.path.lexists(f"{root}/{path}")]:
        with _unhidden(worktree, hidden) as revealing:
            dirt = glance(revealing, folders, ignored=ignored)
    if ignored:
        tracked = (entry[1] for entry in _FILE_ENTRY.finditer("\0" + listing.result()))
        dirt.filtered = [p for p in filtered.among(worktree, tracked) if os.path.isfile(root / p)]
        dirt.tracked_folders = _folders_in(listing.result())
        # Git says nothing at all of a repo that was made in a folder with tracked files.
        repos = (f"{folder}/.git" for folder in dirt.tracked_folders)
        dirt.ignored += [f"{path}/" for path in repos if untrusted.is_folder(root, path)]
    for path in dict.fromkeys(path for link, path in notable if link):
        if untrusted.is_below(path) and untrusted.is_folder(root, path):
            if depth >= _MAX_NESTING:
                raise git.GitError(f"submodules are nested too deeply at {root / path}")
            _add_submodule(dirt, root, path, folders, ignored=ignored, depth=depth + 1)
    return dirt


def look(worktree: git.Git, folders: GitFolders) -> Dirt:
    """As `search`, but in one process where that would find no more than a `glance`."""
    may_miss_some = index.may_hide_changes(
        os.path.realpath(f"{worktree.variables['GIT_DIR']}/index")
    )
    return search(worktree, folders) if may_miss_some else glance(worktree, folders)


def _folders_in(listing: str) -> set[str]:
    folders = set()
    for folder in set(_FOLDER_OF_ENTRY.findall(listing)):
        while untrusted.is_below(folder) and folder not in folders:
            folders.add(folder)
            folder = os.path.dirname(folder)
    return folders


@contextmanager
def _unhidden(worktree: git.Git, paths: list[str]) -> Iterator[git.Git]:
    """With a copy of the index in which these files are not marked. The real one is the agent's."""
    with agents_repos.scratch_folder() as scratch:
        # Entries that are entered afresh have no marks, and no times that git could trust.
        entries = worktree.fields("ls-files", "-z", "--stage", "-t")
        wanted = set(paths)
        absent = [e.partition("\t")[2] for e in entries if e[0] == "S"]
        copy = worktree.with_variables(GIT_INDEX_FILE=str(scratch / "index"))
        update = ("-c", "core.splitIndex=false", "update-index", "-z")
        copy.run(*update, "--index-info", stdin=git.joined([entry[2:] for entry in entries]))
        if sparse := [path for path in absent if path not in wanted]:
            copy.run(*update, "--skip-worktree", "--stdin", stdin=git.joined(sparse))
        yield copy


def _add_submodule(
    dirt: Dirt, root: Path, path: str, folders: GitFolders, *, ignored: bool, depth: int
) -> None:
    checkout = root / path
    if not os.path.lexists(checkout / ".git"):
        dirt.changed += untrusted.files_below(root, path)
        return
    folder = Path(os.path.realpath(layout.linked_folder(checkout) or checkout / ".git"))
    if folders.private and folder.is_relative_to(folders.admin):
        agents = folders.private / folder.relative_to(folders.admin)
        folder = Path(os.path.realpath(agents)) if agents.is_dir() else folder
    if not any(
        home and folder.is_relative_to(home) for home in (folders.admin, folders.private, root)
    ):
        raise git.GitError(f"{checkout / '.git'} points outside this worktree")
    with agents_repos.in_nested_repo(folders.common, folder, checkout) as nested:
        inner = search(nested, folders, ignored=ignored, depth=depth)
    dirt.changed += [f"{path}/{name}" for name in inner.changed]
    dirt.ignored += [f"{path}/{name}" for name in inner.ignored]
    dirt.filtered += [f"{path}/{name}" for name in inner.filtered]
    dirt.tracked_folders |= {path, *(f"{path}/{name}" for name in inner.tracked_folders)}
    dirt.nested.append(NestedRepo(path, folder, inner.staged))
    dirt.nested += [NestedRepo(f"{path}/{r.path}", r.folder, r.staged) for r in inner.nested]
