"""Which config file is in force."""

import os
from pathlib import Path

from groundcrew.foundation import files, misfits, names, places
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log

FILE_NAME = "crew.config.jsonc"
V1_FILE_NAMES = ("crew.config.ts", "crew.config.js", "crew.config.mjs")
MARKER_PATH = ".groundcrew/task.json"


def global_file() -> Path:
    return places.config_home() / FILE_NAME


def local_file() -> Path:
    return Path.cwd() / FILE_NAME


def named_file() -> Path | None:
    named = os.environ.get("GROUNDCREW_CONFIG")
    return Path(os.path.abspath(os.path.expanduser(named))) if named else None


def find() -> Path:
    if named := named_file():
        if not named.exists():
            raise CrewError(f"GROUNDCREW_CONFIG names {named}, which does not exist.")
        if is_v1(named):
            raise _needs_conversion(named)
        return named
    # Asked by its relative name, since the current folder may have been removed.
    if os.path.exists(FILE_NAME) and (local := local_file()) != global_file():
        objection = _objection_to(local)
        if objection is None:
            return local
        Log("shell").warn("local_config_ignored", f"ignoring {local}: {objection}")
    if global_file().exists():
        return global_file()
    if old := find_v1():
        raise _needs_conversion(old)
    raise CrewError(f"there is no config at {global_file()}. Run `crew init` to write one.")


def is_v1(file: Path) -> bool:
    return file.suffix in {Path(name).suffix for name in V1_FILE_NAMES}


def find_v1() -> Path | None:
    folders = (Path(), places.config_home())
    candidates = (folder / name for folder in folders for name in V1_FILE_NAMES)
    return next((file.absolute() for file in candidates if file.is_file()), None)


def accept(local: Path) -> None:
    """Let a local config count from now on. It runs commands, so a clone cannot bring its own."""
    misfits.set_aside()
    files.write_atomically(_acceptance(local), os.fsencode(local.resolve()))


def enclosing_workspace(folder: Path) -> Path | None:
    """The nearest folder at or above this one that has a task marker."""
    return next((f for f in (folder, *folder.parents) if os.path.lexists(f / MARKER_PATH)), None)


def _objection_to(local: Path) -> str | None:
    if enclosing_workspace(local.parent):
        return "it is inside a task's workspace, where an agent can write."
    if files.read(_acceptance(local)) != os.fsencode(local.resolve()):
        return "a config runs commands. Read it, then accept it with `crew init --local`."
    return None


def _acceptance(local: Path) -> Path:
    return places.state_home() / "accepted-configs" / names.file_stem(str(local.resolve()))


def _needs_conversion(old: Path) -> CrewError:
    return CrewError(f"{old} is a v1 config. Run `crew init` to convert it.")
