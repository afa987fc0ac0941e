"""What a confined git is shown: its private repository, where the worktree's `.git` file points.

Of the user's clone it gets nothing that it can write. Seatbelt can show nothing in another's place,
so there the `.git` file itself names the private repository for as long as the sandbox runs.
"""

import os
from contextlib import suppress
from pathlib import Path

from groundcrew.foundation import files, names, untrusted
from groundcrew.foundation.errors import CrewError
from groundcrew.git import layout
from groundcrew.git.layout import TaskWorktree
from groundcrew.git.private import PrivateRepo
from groundcrew.sandbox.git import hooks
from groundcrew.sandbox.policy import Grant, read, write
from groundcrew.sandbox.runners import runner

# What would make the user's own git run an agent's code, while `.git` names that folder.
_STEERING = ("config", "config.worktree", "commondir", "hooks")


def grants(checkout: TaskWorktree, kit: Path) -> list[Grant]:
    """`kit` takes files that must stay as they are while the sandbox runs."""
    worktree = way_to(checkout)[-1]
    require_no_links(worktree / ".git")
    granted = [Grant(str(worktree), "write", source=str(worktree))]
    if (private := PrivateRepo.of(checkout)) is None:
        return granted
    link = kit.resolve() / names.file_stem(str(worktree / ".git"))
    files.write_script(link, _link_to(private.admin))
    granted.append(Grant(str(worktree / ".git"), "read", source=str(link)))
    granted += hooks.grants(private) + repository_grants(private)
    return granted if runner.HAS_NAMESPACES else granted + read(*_steering_files(private))


def repository_grants(private: PrivateRepo) -> list[Grant]:
    borrowed = private.borrowed
    lent = read(*layout.borrowed_objects(borrowed / "objects"))
    if not runner.HAS_NAMESPACES:
        return [*lent, *read(borrowed), *write(private.folder)]
    return [
        *lent,
        Grant(private.given().borrowed_at or str(borrowed), "read", source=str(borrowed)),
        Grant(str(private.admin), "write", source=str(private.folder)),
    ]


def inside(private: PrivateRepo) -> Path:
    """The path by which a confined git knows its repository."""
    return private.admin if runner.HAS_NAMESPACES else private.folder


def point_in(private: PrivateRepo) -> None:
    """For a sandbox that is about to start. It also mends a worktree that has been moved."""
    _point(private, inside(private))
    if layout.worktree_of(private.admin) != str(private.worktree):
        untrusted.write(
            private.admin, "gitdir", os.fsencode(f"{private.worktree}/.git\n"), mode=0o666
        )


def point_back(private: PrivateRepo) -> None:
    if not runner.HAS_NAMESPACES:
        with suppress(OSError, CrewError):
            _point(private, private.admin)


def require_own_link(private: PrivateRepo) -> None:
    """Until the `.git` file of an added repo is mounted, the agent can reach it."""
    link = private.worktree / ".git"
    if untrusted.read(link) != os.fsencode(_link_to(private.admin)) or link.lstat().st_nlink > 1:
        raise CrewError(f"{link} was changed while the repo was being added. Add it again.")


def way_to(checkout: TaskWorktree) -> list[Path]:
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


def _steering_files(private: PrivateRepo) -> list[Path]:
    return [private.folder / name for name in _STEERING]


def _point(private: PrivateRepo, folder: Path) -> None:
    links = {f"{private.repo}/.git": folder}
    if not runner.HAS_NAMESPACES:
        for name, path in private.given().submodules.items():
            links[f"{private.repo}/{path}/.git"] = folder / "modules" / name
    workspace = private.home.parents[2]
    for link, target in links.items():
        if link == f"{private.repo}/.git" or (workspace / link).is_file():
            untrusted.write(workspace, link, os.fsencode(_link_to(target)), mode=0o666)


def _link_to(folder: Path) -> str:
    return f"gitdir: {folder}\n"
