"""Finds the folder where someone keeps their clones."""

import os
from pathlib import Path

_USUAL_FOLDERS = ("dev", "src", "code", "projects", "repos", "git", "work", "Developer")


def clones_in(base: Path, *, owners: bool = True) -> list[str]:
    """The repo names under `base`: `name`, and with `owners` also `owner/name`."""
    found = []
    for name in _subfolders(base):
        if os.path.exists(base / name / ".git"):
            found.append(name)
        elif owners:
            found += [f"{name}/{repo}" for repo in clones_in(base / name, owners=False)]
    return found


def guess_base() -> Path:
    here, home = Path.cwd(), Path.home()
    if clones_in(here, owners=False):
        return here
    for folder in (here, *here.parents):
        # A home folder under git holds dotfiles; it is not one clone among others.
        if (folder / ".git").is_dir() and not home.is_relative_to(folder):
            return folder.parent
    usual = [home / name for name in _USUAL_FOLDERS]
    candidates = usual if home.is_relative_to(here) else [here, *usual]
    return next((folder for folder in candidates if clones_in(folder)), usual[0])


def _subfolders(folder: Path) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return sorted(e.name for e in entries if e.is_dir() and not e.name.startswith("."))
    except OSError:
        return []
