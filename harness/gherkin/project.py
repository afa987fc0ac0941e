"""What holds for the features in a folder: their crewspec.yaml, and the folders above them."""

import functools
import os
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from .. import settings
from .features import Unreadable


class Project(NamedTuple):
    #: Where its crewspec.yaml is, from which the paths in that file start.
    folder: Path
    settings: settings.Settings


@functools.cache
def packaged_scenarios() -> Path:
    return Path(import_module("crewspec.scenarios").__path__[0])


def project_of(folder: Path) -> Project:
    """Raises `Unreadable`. A user's file has no say in the packaged scenarios, wherever it is."""
    path = settings.find(folder)
    packaged = packaged_scenarios()
    if not path or (folder.is_relative_to(packaged) and not path.is_relative_to(packaged)):
        return Project(folder, settings.Settings())
    return _read(path, path.stat().st_mtime_ns)


@functools.cache
def _read(path: Path, _version: int) -> Project:
    try:
        return Project(path.parent, settings.read(path))
    except settings.BadSettings as error:
        line, _, problem = str(error).removeprefix(str(path)).partition(" ")
        raise Unreadable(path, int(line.strip(":") or 1), problem) from None


def folders_above(folder: Path) -> list[Path]:
    """Outermost first: up to the root of the repository, but never into someone else's folder."""
    if folder.is_relative_to(packaged_scenarios()):
        return []
    owner = folder.stat().st_uid
    found: list[Path] = []
    for each in (folder, *folder.parents):
        status = each.stat()
        if found and (status.st_uid != owner or status.st_mode & 0o002):
            break
        found.append(each)
        if (each / ".git").exists():
            break
    return found[::-1]


@functools.cache
def short(path: Path) -> str:
    """The shortest name by which `crewspec run` finds this file from the current folder."""
    relative = os.path.relpath(path)
    if path.is_relative_to(packaged_scenarios()):
        name = path.relative_to(packaged_scenarios())
        in_a_clone = Path(relative) == "scenarios" / name
        if not in_a_clone and not name.exists():
            return str(name)
    if path.is_relative_to(packs := Path(import_module("crewspec.steps").__path__[0])):
        return f"crewspec/steps/{path.relative_to(packs)}"
    return min(relative, str(path), key=len)
