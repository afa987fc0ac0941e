"""What removing a workspace would take away. Nothing here changes anything."""

import os
from collections.abc import Collection, Sequence
from itertools import accumulate, chain
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.config.locate import MARKER_PATH
from groundcrew.foundation import files, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import Job, map_parallel
from groundcrew.git import agents_repos, layout
from groundcrew.workspace import dirt, history, marker
from groundcrew.workspace.dirt import Dirt, NestedRepo
from groundcrew.workspace.history import History
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.observe import Dirty, repos_in
from groundcrew.workspace.repos import git_folders, is_unfinished, name_problem, real_path

MAX_IGNORED_BYTES = 10_000_000
# Starts the name of a folder whose contents are saved, and that is being deleted.
DISCARDED = f"{marker.FOLDER}-discarded-"


class Checkout(msgspec.Struct):
    """A worktree, or what is left of one. Paths in it start at the workspace."""

    repo: str
    # Differs from `repo` for a further worktree that somebody added inside the workspace.
    path: str
    clone: git.Git
    common: Path
    admin: Path | None
    delete_branch: bool
    present: bool = False
    history: History = History()
    dirt: Dirt = msgspec.field(default_factory=Dirt)
    # Each with the newest commit of every line that its remotes lack.
    unpushed_submodules: list[tuple[NestedRepo, list[str]]] = []
    # A check that failed. Everything that it should have judged is then saved.
    file_problem: str | None = None
    history_problem: str | None = None


class Survey(msgspec.Struct):
    """Paths start at the workspace."""

    checkouts: list[Checkout]
    dirty: list[str] = []
    problems: list[str] = []
    changed: list[str] = []
    deleted: list[str] = []
    ignored: list[str] = []
    too_large: list[str] = []
    loose: list[str] = []

    @property
    def refusal(self) -> Dirty | None:
        advice = " `crew cleanup --force` removes it anyway, and saves those files to the attic."
        return Dirty(self.dirty, self.problems, advice) if self.dirty or self.problems else None


def survey(
    workspace: Workspace,
    repos: Sequence[str],
    delete_branches: Collection[str] | None = None,
    *,
    keep_folder: bool = False,
) -> Survey:
    found = Survey([])
    for repo in dict.fromkeys(repos if keep_folder else [*repos, *repos_in(workspace)]):
        # Whatever a record says, only a branch that is named after this task is crew's to delete.
        ours = workspace.branch.endswith(f"/{workspace.slug}")
        delete_branch = ours and (delete_branches is None or repo in delete_branches)
        checkouts = _checkouts(workspace, repo, delete_branch)
        found.checkouts += checkouts
        known = checkouts and checkouts[0].admin
        if not (known or keep_folder or name_problem(repo)) and _has_files(workspace, repo):
            found.problems.append(f"{workspace.worktree(repo)} is not a worktree that git knows")

    map_parallel(lambda checkout: _examine(workspace, checkout), found.checkouts)
    worktrees = frozenset(checkout.path for checkout in found.checkouts if checkout.present)
    for checkout in found.checkouts:
        _sort_files(workspace, checkout, found, worktrees)
    if not keep_folder and workspace.directory.is_dir():
        discarded = [n for n in os.listdir(workspace.directory) if n.startswith(DISCARDED)]
        skip = worktrees | {MARKER_PATH, marker.NOTES, marker.STAGING, *discarded}
        loose = untrusted.files_below(workspace.directory, skip=skip)
        found.loose = [path for path in loose if not _is_our_draft(path)]
    return found


def _checkouts(workspace: Workspace, repo: str, delete_branch: bool) -> list[Checkout]:
    try:
        folders = git_folders(workspace, repo)
    except CrewError:
        return []  # With no clone to ask, whatever is at its path is saved as loose files.
    common, inside = folders.common, f"{real_path(workspace)}/"
    clone = git.in_clone(common, workspace.clone(repo))
    checkouts = [Checkout(repo, repo, clone, common, folders.admin, delete_branch)]
    for admin, path in layout.registered_worktrees(common):
        is_further = path.startswith(inside) and admin != folders.admin
        if is_further and layout.names_back(Path(path), admin):
            checkouts.append(Checkout(repo, path[len(inside) :], clone, common, admin, False))
    return checkouts


def _has_files(workspace: Workspace, path: str) -> bool:
    folder = workspace.directory / path
    return untrusted.is_folder(workspace.directory, path) and bool(os.listdir(folder))


def _is_our_draft(path: str) -> bool:
    return os.path.dirname(path) == marker.FOLDER and path.endswith(files.DRAFT_SUFFIX)


def _examine(workspace: Workspace, checkout: Checkout) -> None:
    clone, admin, keep_branch = checkout.clone, checkout.admin, not checkout.delete_branch
    tracing = Job(lambda: history.trace(clone, admin, workspace.branch, keep_branch=keep_branch))
    if admin:
        checkout.present = untrusted.is_folder(workspace.directory, checkout.path)
        try:
            _examine_files(real_path(workspace, checkout.path), checkout, admin)
        except (CrewError, OSError) as error:
            checkout.file_problem = str(error)
    try:
        checkout.history = tracing.result()
    except (CrewError, OSError) as error:
        checkout.history_problem = str(error)
        checkout.delete_branch = False


def _examine_files(path: Path, checkout: Checkout, admin: Path) -> None:
    common = checkout.common
    if checkout.present:
        with agents_repos.in_worktree(common, admin, path) as worktree:
            checkout.dirt = dirt.search(worktree, common, admin, ignored=True)
    nested = {repo.folder: repo for repo in (*_module_folders(admin), *checkout.dirt.nested)}
    for repo in nested.values():
        with agents_repos.in_nested_repo(common, repo.folder, repo.folder) as submodule:
            if tips := history.unpushed_tips(submodule, repo.folder):
                checkout.unpushed_submodules.append((repo, tips))


def _module_folders(admin: Path) -> list[NestedRepo]:
    """Submodules keep their commits here even when they are no longer checked out."""
    found = []
    if untrusted.is_folder(admin, "modules"):
        for parent, folders, names in os.walk(admin / "modules"):
            if "HEAD" in names and "objects" in folders:
                found.append(NestedRepo(os.path.relpath(parent, admin / "modules"), Path(parent)))
                folders[:] = {"modules"} & set(folders)
    return found


def _sort_files(
    workspace: Workspace, checkout: Checkout, found: Survey, worktrees: frozenset[str]
) -> None:
    root = workspace.directory
    changed = [f"{checkout.path}/{path}".removesuffix("/") for path in checkout.dirt.changed]
    changed = [path for path in dict.fromkeys(changed) if path not in worktrees]
    # No agent has had an unfinished worktree. What its hook left is saved, but refuses nothing.
    if not (checkout.admin and is_unfinished(checkout.admin)):
        found.dirty += changed
        found.problems += filter(None, (checkout.file_problem, checkout.history_problem))
    if checkout.file_problem and checkout.present:
        found.changed += untrusted.files_below(root, checkout.path, skip={f"{checkout.path}/.git"})

    submodules = {f"{checkout.path}/{repo.path}" for repo in checkout.dirt.nested}
    for path in (path for path in changed if path not in submodules):
        if untrusted.first_link(root, os.path.dirname(path)) or not os.path.lexists(root / path):
            found.deleted.append(path)
        elif untrusted.is_folder(root, path):
            found.deleted.append(path)  # It may have been a file.
            found.changed += untrusted.files_below(root, path, skip=worktrees)
        else:
            found.changed.append(path)
    for name in checkout.dirt.ignored:
        path = f"{checkout.path}/{name}".removesuffix("/")
        if path in worktrees:
            continue
        if _is_large(root / path):
            found.too_large.append(path)
            continue
        is_folder = name.endswith("/")
        for file in untrusted.files_below(root, path, skip=worktrees) if is_folder else [path]:
            users = workspace.clone(checkout.repo) / file.removeprefix(f"{checkout.path}/")
            # A repo is of use only whole, however much of it the clone's copy has too.
            if "/.git/" in file or not _same_file(root / file, users):
                found.ignored.append(file)


def _is_large(path: Path) -> bool:
    inside = (f"{parent}/{name}" for parent, _, names in os.walk(path) for name in names)
    paths = chain([str(path)], () if path.is_symlink() else inside)
    return any(total > MAX_IGNORED_BYTES for total in accumulate(map(_size, paths)))


def _size(path: str) -> int:
    """Never less than a block, so that a folder of countless tiny files is large too."""
    return max(os.lstat(path).st_size, 4096)


def _same_file(ours: Path, users: Path) -> bool:
    """As a file that `.worktreeinclude` copied is, until somebody edits it."""
    content = untrusted.read(ours, limit=MAX_IGNORED_BYTES + 1)
    return content is not None and content == untrusted.read(users, limit=len(content) + 1)
