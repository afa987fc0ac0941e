"""Where crew keeps its own files."""

import os
from functools import cache
from pathlib import Path
from typing import Protocol

PACKAGE = Path(__file__).parent.parent

# In a workspace: the private home of a confined task.
TASK_HOME = ".groundcrew/home"

# In a state folder.
SESSIONS = "sessions"

_USUAL_STATE = "~/.local/state"


class _Folder(Protocol):
    path: Path


class Below:
    """A path in its owner's folder, put together only when asked for: there may be thousands."""

    def __init__(self, relative: str) -> None:
        self._relative = relative

    def __get__(self, folder: _Folder, owner: type) -> Path:
        return folder.path / self._relative


def config_home() -> Path:
    return _ours_in(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))


def state_home() -> Path:
    return _ours_in(os.environ.get("XDG_STATE_HOME") or os.path.expanduser(_USUAL_STATE))


def usual_state_home() -> Path:
    return _ours_in(os.path.expanduser(_USUAL_STATE))


def is_another_state_home(folder: Path | str) -> bool:
    ours = str(state_home())
    return str(folder) != ours and os.path.realpath(folder) != os.path.realpath(ours)


@cache
def _ours_in(folder: str) -> Path:
    return Path(os.path.abspath(folder), "groundcrew")


def sessions_home() -> Path:
    return state_home() / SESSIONS


def session_folder(slug: str) -> Path:
    return state_home().joinpath(SESSIONS, slug)


def user_sources() -> Path:
    return config_home() / "task-sources"


def user_forges() -> Path:
    return config_home() / "forges"


def shipped_bundles() -> Path:
    return PACKAGE / "bundles"


def preset_names() -> tuple[str, ...]:
    """Each file in the folder of presets is one."""
    found = sorted(os.listdir(PACKAGE / "agents/presets"))
    return tuple(
        name.removesuffix(".py") for name in found if name[0].isalpha() and name.endswith(".py")
    )


def secrets_file() -> Path:
    return config_home() / "secrets.env"


def beside_home(private_home: Path) -> Path:
    """For crew's own files about it."""
    return private_home.with_suffix(".crew")


def bundle_scratch(noun: str, name: str) -> Path:
    return state_home() / f"{noun}-scratch" / name
