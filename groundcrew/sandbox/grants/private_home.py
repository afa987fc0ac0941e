"""The home of an agent or a hook: its own, with what it may read of the user's shown in it."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from groundcrew.foundation import places, untrusted
from groundcrew.sandbox.grants import package_settings
from groundcrew.sandbox.policy import Grant, Home, is_within
from groundcrew.sandbox.runners import runner

# For a user whose home is `/`, `/tmp` or nowhere, as in some containers.
_SPARE_PLACE = "/run/home"
_XDG_FOLDERS = {"XDG_CONFIG_HOME": ".config", "XDG_DATA_HOME": ".local/share"}
# These tools keep their caches with their programs, where the user's own are shown read-only.
_MOVED_CACHES = {
    "XDG_CACHE_HOME": ".cache",
    "CARGO_HOME": package_settings.CARGO_HOME,
    "GOPATH": ".cache/go",
    "BUN_INSTALL_CACHE_DIR": ".cache/bun",
    "GRADLE_USER_HOME": ".gradle",  # Java takes its home from the user's account, not from HOME
}


def variables(folder: Path, given: Mapping[str, str]) -> dict[str, str]:
    """`given`, with what it has of the user's own folders changed for the private ones."""
    inside = _seen_at(folder)
    own = {"HOME": inside} | {name: f"{inside}/{path}" for name, path in _XDG_FOLDERS.items()}
    caches = {name: f"{inside}/{path}" for name, path in _MOVED_CACHES.items()}
    inherited = {name for name in own if given.get(name) == os.environ.get(name)}
    return caches | dict(given) | {name: own[name] for name in inherited}


def furnished(folder: Path, grants: Iterable[Grant], layers: list[str], *, is_new: bool) -> Home:
    """A home that `is_new` gets the user's settings even where a hook has left its own below."""
    inside = _seen_at(folder)
    settings = {
        path: text
        for path, text in package_settings.copies(inside).items()
        if is_new or not any(os.path.lexists(f"{layer}/{path}") for layer in layers)
    }
    for path in (folder, places.beside_home(folder)):
        if not untrusted.is_folder(path.parent, path.name):
            untrusted.delete(path)
            path.mkdir(mode=0o700, parents=True)
    return Home(str(folder), inside, _links(inside, grants), settings, layers)


def _seen_at(folder: Path) -> str:
    """Seatbelt can show nothing in another's place."""
    if not runner.HAS_NAMESPACES:
        return str(folder)
    users = os.path.expanduser("~")
    is_usable = os.path.isdir(users) and os.path.realpath(users) not in ("/", "/tmp")
    return users if is_usable else _SPARE_PLACE


def _links(inside: str, grants: Iterable[Grant]) -> dict[str, str]:
    """To what is readable in a folder of the user's that the private home has at another path."""
    moved = {os.path.expanduser("~"): ""} if inside != _SPARE_PLACE else {}
    moved |= {os.environ[name]: path for name, path in _XDG_FOLDERS.items() if os.environ.get(name)}
    readable = [grant.path for grant in grants if grant.access == "read" and not grant.source]
    links = {}
    for users, own in moved.items():
        if Path(users) != Path(inside, own):
            for path in readable:
                if is_within(path, users) and Path(path) != Path(users) and os.path.exists(path):
                    links[os.path.join(own, os.path.relpath(path, users))] = path
    return links
