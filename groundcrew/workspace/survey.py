"""What removing a workspace would take away. Nothing here changes anything."""

import os
from collections.abc import Collection, Sequence
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew import git
from groundcrew.config.locate import MARKER_PATH
from groundcrew.foundation import files, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import map_parallel
from groundcrew.git import agents_repos, layout, private
from groundcrew.git.private import PrivateRepo
from groundcrew.workspace import dirt, generated, history, home, marker, repositories
from groundcrew.workspace.dirt import Dirt, GitFolders, NestedRepo
from groundcrew.workspace.history import History
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.observe import Dirty, repos_in
from groundcrew.workspace.repos import git_folders, is_unfinished, name_problem, real_path
from groundcrew.workspace.repositories import Repository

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
    private: PrivateRepo | None = None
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
    # Folders of nothing but `ignored` files, which can be moved as they are.
    whole_folders: list[str] = []
    filtered: list[str] = []
    # All that is lost, since a tool made it.
    generated: list[str] = []
    loose: list[str] = []
    repositories: list[Repository] = []

    @property
    def refusal(self) -> Dirty | None:
        advice = " `crew cleanup --force` removes it anyway, and saves those files to the attic."
        return Dirty(self.dirty, self.problems, advice) if self.dirty or self.problems else None

    @property
    def clean(self) -> dict[str, Dirt]:
        """What git said of each worktree that is just as its commit has it, by its path."""
        examined = (it for it in self.checkouts if it.present and not it.file_problem)
        return {it.path: it.dirt for it in examined if not (it.dirt.changed or it.dirt.cleared)}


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
    found.repositories = _repositories(workspace, found.checkouts, repos if keep_folder else None)
    if not keep_folder and workspace.directory.is_dir():
        discarded = [n for n in os.listdir(workspace.directory) if n.startswith(DISCARDED)]
        skip = worktrees | {MARKER_PATH, marker.NOTES, marker.STAGING, private.FOLDER, *discarded}
        loose = untrusted.files_below(workspace.directory, skip=skip | home.FOLDERS)
        found.loose = [path for path in loose if not _is_ours(workspace, path)]
        found.loose += home.work_in(workspace.directory)
    return found


def generated_from_outside(workspace: Workspace, found: Survey) -> list[str]:
    """Where a confined agent's index could not be asked, which takes room, the clone's is."""
    seen = Survey([])
    worktrees = frozenset(checkout.path for checkout in found.checkouts if checkout.present)
    for checkout in found.checkouts:
        if checkout.file_problem and checkout.private and checkout.admin:
            outside = msgspec.structs.replace(checkout, private=None, unpushed_submodules=[])
            with suppress(CrewError, OSError):
                _examine_files(workspace, outside, checkout.admin)
                _sort_unversioned(workspace.directory, outside, seen, worktrees)
    return seen.generated


def _checkouts(workspace: Workspace, repo: str, delete_branch: bool) -> list[Checkout]:
    try:
        folders = git_folders(workspace, repo)
    except CrewError:
        return []  # With no clone to ask, whatever is at its path is saved as loose files.
    common, inside = folders.common, f"{real_path(workspace)}/"
    clone = git.in_clone(common, workspace.clone(repo))
    own = PrivateRepo.of(folders)
    checkouts = [Checkout(repo, repo, clone, common, folders.admin, delete_branch, own)]
    for admin, path in layout.registered_worktrees(common):
        is_further = path.startswith(inside) and admin != folders.admin
        if is_further and layout.names_back(Path(path), admin):
            checkouts.append(Checkout(repo, path[len(inside) :], clone, common, admin, False))
    return checkouts


def _repositories(
    workspace: Workspace, checkouts: list[Checkout], only: Sequence[str] | None
) -> list[Repository]:
    """The private ones. One whose worktree or clone cannot be asked is saved as it is."""
    owners = {checkout.private.home.name: checkout for checkout in checkouts if checkout.private}

    def judged(found: Repository) -> Repository:
        owner = owners.get(found.home.name)
        if owner and owner.private and not (owner.file_problem or owner.history_problem):
            found.keep_submodules = False
            found.keep = repositories.holds_more(owner.private, owner.history)
        return found

    return map_parallel(judged, repositories.find(workspace, only))


def _has_files(workspace: Workspace, path: str) -> bool:
    folder = workspace.directory / path
    return untrusted.is_folder(workspace.directory, path) and bool(os.listdir(folder))


def _is_ours(workspace: Workspace, path: str) -> bool:
    """A draft, or a link by which an agent CLI finds one of crew's notes."""
    file = workspace.directory / path
    if "/" not in path and file.is_symlink():
        return os.readlink(file).startswith(f"{marker.NOTES}/")
    return os.path.dirname(path) == marker.FOLDER and path.endswith(files.DRAFT_SUFFIX)


def _examine(workspace: Workspace, checkout: Checkout) -> None:
    if checkout.admin:
        checkout.present = untrusted.is_folder(workspace.directory, checkout.path)
        try:
            _examine_files(workspace, checkout, checkout.admin)
        except (CrewError, OSError) as error:
            checkout.file_problem = str(error)
    is_on_branch = checkout.dirt.branch == workspace.branch
    try:
        checkout.history = history.trace(
            checkout.clone,
            checkout.admin,
            workspace,
            checkout.repo,
            keep_branch=not checkout.delete_branch,
            checked_out_tip=checkout.dirt.head if is_on_branch else None,
        )
    except (CrewError, OSError) as error:
        checkout.history_problem = str(error)
        checkout.delete_branch = False


def _examine_files(workspace: Workspace, checkout: Checkout, admin: Path) -> None:
    common, own = checkout.common, checkout.private
    if checkout.present:
        path = real_path(workspace, checkout.path)
        folders = GitFolders.of(common, admin, own, workspace.filter_sandbox)
        with agents_repos.in_worktree(common, admin, path, own) as worktree:
            checkout.dirt = dirt.search(worktree, folders, ignored=True)
    nested = {repo.folder: repo for repo in (*_modules(admin, own), *checkout.dirt.nested)}
    for repo in nested.values():
        with agents_repos.in_nested_repo(common, repo.folder, repo.folder) as submodule:
            if tips := history.unpushed_tips(submodule, repo.folder):
                checkout.unpushed_submodules.append((repo, tips))
    if own and checkout.present:
        staged = repositories.staged_outside(own)
        checkout.dirt.staged |= staged
        checkout.dirt.changed += staged


def _modules(admin: Path, own: PrivateRepo | None) -> list[NestedRepo]:
    """Beside the copies that are in use, there may be those on the other side of the sandbox."""
    if own is None:
        sides = {admin: ""}
    else:
        sides = (
            {own.folder: "", admin: ".outside"}
            if own.is_guarded
            else {admin: "", own.folder: ".inside"}
        )
    return [
        NestedRepo(name + suffix, folder / "modules" / name)
        for folder, suffix in sides.items()
        for name in layout.module_names(folder)
    ]


def _sort_files(
    workspace: Workspace, checkout: Checkout, found: Survey, worktrees: frozenset[str]
) -> None:
    root = workspace.directory
    changed = [f"{checkout.path}/{path}".removesuffix("/") for path in checkout.dirt.changed]
    changed = [path for path in dict.fromkeys(changed) if path not in worktrees]
    # No agent has had an unfinished worktree. What its hook left is saved, but refuses nothing.
    if not (checkout.admin and is_unfinished(checkout.admin)):
        found.dirty += changed
        if changed and checkout.private and (trouble := checkout.private.agreed().trouble):
            found.problems.append(trouble)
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
    _sort_unversioned(root, checkout, found, worktrees)


def _sort_unversioned(
    root: Path, checkout: Checkout, found: Survey, worktrees: frozenset[str]
) -> None:
    top, seen = f"{checkout.path}/", checkout.dirt
    further = {path.removeprefix(top) for path in worktrees if path.startswith(top)}
    filtered = set(seen.filtered)
    parts = generated.sort(root / top, checkout.admin, seen, further)
    found.ignored += [top + path for path in parts.kept if path not in filtered]
    unchanged = filtered.difference(seen.changed)
    found.filtered += [top + path for path in parts.kept if path in unchanged]
    found.whole_folders += [top + path for path in parts.whole_folders]
    found.generated += [top + path for path in parts.generated if path not in filtered]
