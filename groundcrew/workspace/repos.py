"""Repo names, and the git folders behind them. Nothing here starts a process."""

import os
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import permutations
from pathlib import Path

from groundcrew.config.model import Config
from groundcrew.foundation import untrusted
from groundcrew.foundation.errors import CrewError, RepoNotCloned
from groundcrew.foundation.recent import Recent
from groundcrew.git import layout
from groundcrew.workspace import marker
from groundcrew.workspace.model import Workspace

# The reason that git shows for a worktree's lock, from its first moment until its hook has passed.
PREPARING = "crew is preparing it"

_MAX_NAME_BYTES = 255

Registered = Callable[[Path], Iterable[tuple[Path, str]]]

# Only paths that no agent can change.
_resolved: Recent[Path] = Recent(seconds=2)


def name_problem(repo: str, config: Config | None = None) -> str | None:
    """Why this cannot name a repo. With the config, a path into a workspace is caught too."""
    if not repo.isprintable() or len(os.fsencode(repo)) > _MAX_NAME_BYTES:
        return f"{repo[:80]!r} is no repo name: it is too long, or has control characters"
    if not untrusted.is_below(repo):
        return f'"{repo}" is no repo name: give a path below the base directory, as in "acme/api"'
    if any(part == ".git" or part.startswith(marker.FOLDER) for part in repo.lower().split("/")):
        return f'"{repo}" is no repo name: .git and {marker.FOLDER} are not for clones'
    if config and _is_inside(config.base_directory / repo, config.worktree_directory):
        return _inside_a_workspace(repo)
    return None


def nesting_problem(repos: Iterable[str]) -> str | None:
    for outer, inner in permutations(repos, 2):
        if inner.startswith(f"{outer}/"):
            return f"{inner} lies inside {outer}, so one workspace cannot hold both"
    return None


def is_cloned(base: Path, repo: str) -> bool:
    return name_problem(repo) is None and layout.common_folder(base / repo) is not None


def git_folders(
    workspace: Workspace, repo: str, registered: Registered = layout.registered_worktrees
) -> layout.TaskWorktree:
    """Raises a CrewError unless `repo` is one of the user's own clones."""
    homes = (workspace.worktree_directory, workspace.directory.parent)

    def vetted() -> Path:
        if problem := name_problem(repo):
            raise CrewError(f"{problem}.")
        # An agent can make a repo in its workspace, with a config that runs whatever it likes.
        if _is_inside(workspace.clone(repo), *homes):
            raise CrewError(f"{_inside_a_workspace(repo)}.")
        if common := layout.common_folder(workspace.clone(repo)):
            return common
        raise RepoNotCloned([repo], workspace.base)

    common = _resolved.get((workspace.base, repo, homes), vetted)
    worktree, admin = workspace.worktree(repo), _admin_folder(common, workspace, repo, registered)
    return layout.TaskWorktree(
        worktree, common, admin, workspace.directory, workspace.branch, workspace.clone(repo)
    )


def real_path(workspace: Workspace, relative: str = "") -> Path:
    """As git spells it. Only the links above the workspace, which are the user's, are resolved."""
    home = workspace.directory.parent
    real_home = _resolved.get(home, lambda: Path(os.path.realpath(home)))
    return real_home.joinpath(workspace.directory.name, relative)


def is_unfinished(admin: Path) -> bool:
    return untrusted.read_line(admin / "locked") == PREPARING


def _admin_folder(
    common: Path, workspace: Workspace, repo: str, registered: Registered
) -> Path | None:
    worktree = real_path(workspace, repo)
    # The clone's side decides. The `.git` file only says which of its folders to ask first, which
    # spares a scan, and keeps another task's folder from posing as this one's.
    if linked := layout.linked_folder(worktree):
        likely = common / "worktrees" / linked.name
        named = layout.worktree_of(likely) if untrusted.is_below(linked.name) else None
        if named == str(worktree) or (named and _has_moved(named, workspace, repo)):
            return likely
    ours = (str(worktree), str(real_path(workspace, f"{marker.STAGING}/{repo}")))
    return next((admin for admin, path in registered(common) if path in ours), None)


def _has_moved(named: str, workspace: Workspace, repo: str) -> bool:
    """Whether the clone knows this worktree by the path that it had before a folder was renamed."""
    home = named.removesuffix(f"/{workspace.directory.name}/{repo}")
    return home != named and not os.path.lexists(home)


def _is_inside(path: Path, *folders: Path) -> bool:
    """Compared as files, not as text, since a file system may ignore letter case."""
    places = set()
    for place in {str(path), os.path.realpath(path)}:
        while place not in places:
            places.add(place)
            place = os.path.dirname(place)
    return not set(_identities(folders)).isdisjoint(_identities(places))


def _identities(paths: Iterable[Path | str]) -> Iterator[tuple[int, int]]:
    for path in paths:
        with suppress(OSError):
            status = os.stat(path)
            yield status.st_dev, status.st_ino


def _inside_a_workspace(repo: str) -> str:
    return f'"{repo}" is no repo name: it is inside the worktree directory, where agents write'
