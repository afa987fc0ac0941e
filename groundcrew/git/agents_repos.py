"""Aims git at what an agent has had its hands on.

Git is always told its folders, so it never reads a worktree's `.git` file, and it reads no config
but the user's own and the clone's.
"""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from groundcrew.foundation import places, untrusted
from groundcrew.git import Git, clone_config

# Filters that are known not to run anything from the worktree that they work in.
_TRUSTED_FILTER = re.compile(r"\"?(/\S*/)?git-(lfs|crypt)\"? [\w %-]+")


def in_new_worktree(common: Path, admin: Path, worktree: Path) -> Git:
    """With all of the user's filters: only for files that no agent has had a hand in."""
    folders = {"GIT_COMMON_DIR": common, "GIT_DIR": admin, "GIT_WORK_TREE": worktree}
    return Git(worktree, {name: str(path) for name, path in folders.items()})


def without_filters(git: Git, common: Path) -> Git:
    """`.gitattributes` picks the filters, and one like `./scripts/clean` is the agent's code."""
    drivers = {
        key.rpartition(".")[0]
        for key, command in clone_config(common).items()
        if key.startswith("filter.") and key.endswith((".clean", ".smudge", ".process"))
        if not _TRUSTED_FILTER.fullmatch(command)
    }
    keys = ("clean=", "smudge=", "process=", "required=false")
    return Git(git.cwd, git.variables, tuple(f"{name}.{key}" for name in drivers for key in keys))


@contextmanager
def in_worktree(common: Path, admin: Path, worktree: Path) -> Iterator[Git]:
    """For looking at a worktree that an agent has had."""
    git = without_filters(in_new_worktree(common, admin, worktree), common)
    if "extensions.worktreeconfig" not in clone_config(common):
        yield git
        return
    with _without_config(admin) as stand_in:
        (stand_in / "commondir").write_bytes(os.fsencode(common))
        yield git.with_variables(GIT_DIR=str(stand_in))


@contextmanager
def in_nested_repo(common: Path, folder: Path, checkout: Path) -> Iterator[Git]:
    """For looking at a submodule, or any other repo whose whole git `folder` is an agent's."""
    with _without_config(folder) as stand_in:
        git = Git(checkout, {"GIT_DIR": str(stand_in), "GIT_WORK_TREE": str(checkout)})
        yield without_filters(git, common)


@contextmanager
def _without_config(folder: Path) -> Iterator[Path]:
    """A git folder that links to another's contents, but not to its settings."""
    borrowed = ("objects", "refs", "packed-refs", "reftable", "shallow", "index", "info")
    with scratch_folder() as stand_in:
        (stand_in / "HEAD").write_bytes(untrusted.read(folder / "HEAD") or b"")
        for name in os.listdir(folder):
            if name in borrowed or name.startswith("sharedindex."):
                (stand_in / name).symlink_to(folder / name)
        yield stand_in


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """In the state folder, since no confined agent can see that."""
    folder = places.state_home() / "scratch" / os.urandom(6).hex()
    folder.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    folder.mkdir()
    try:
        yield folder
    finally:
        untrusted.delete(folder)


def refuse_linked_ref(common: Path, ref: str) -> None:
    """Git would follow a link that an agent left among the refs or their logs, and write there."""
    untrusted.refuse_links(common, ref)
    untrusted.refuse_links(common, f"logs/{ref}")
