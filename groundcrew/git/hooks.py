"""Where a clone's own git finds its hooks."""

import os
import re
from pathlib import Path

from groundcrew import git

# The names in githooks(5) that a client runs.
NAME = re.compile(r"(pre|post)-[a-z-]+|[a-z-]+-msg|reference-transaction|sendemail-validate")


def folder_in_tree(common: Path) -> str | None:
    """A `core.hooksPath` that each worktree looks for among its own files, as husky's is."""
    chosen = git.clone_config(common).get("core.hookspath")
    if not chosen or chosen.startswith(("/", "~")):
        return None
    path = os.path.normpath(chosen)
    return None if path.split("/")[0] in ("..", ".git") else path


def folder_elsewhere(common: Path, clone: Path) -> Path | None:
    """Any other `core.hooksPath`, as the real folder that it means in the clone."""
    chosen = git.clone_config(common).get("core.hookspath")
    if not chosen or folder_in_tree(common):
        return None
    return Path(os.path.realpath(clone / os.path.expanduser(chosen)))


def folder_of(common: Path, clone: Path) -> Path:
    in_tree = folder_in_tree(common)
    return clone / in_tree if in_tree else folder_elsewhere(common, clone) or common / "hooks"


def installed(folder: Path) -> list[Path]:
    """Without git's samples."""
    names = os.listdir(folder) if os.path.isdir(folder) else []
    return [folder / name for name in sorted(names) if NAME.fullmatch(name)]
