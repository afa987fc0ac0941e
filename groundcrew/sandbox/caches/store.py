"""Which layers each repo offers and each task uses. Any other is deleted."""

import os
import time
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew.foundation import files, names, places, untrusted
from groundcrew.foundation.locks import Lock
from groundcrew.sandbox.caches.layers import Layer
from groundcrew.sandbox.folder import SandboxFolder

UNUSED_FOR_SECONDS = 30 * 24 * 3600


class _Offered(msgspec.Struct):
    version: int
    layers: list[Layer]


class _Used(msgspec.Struct):
    version: int
    layers: dict[str, list[str]]


def root() -> Path:
    return places.state_home() / "caches"


def folder_of(layer: str) -> Path:
    return root() / "layers" / layer


def lock() -> Lock:
    """Held between learning of a layer and noting its use, so that it is not deleted meanwhile."""
    return Lock("caches")


def key_of(clone: Path) -> str:
    return names.file_stem(os.path.realpath(clone))


def offered(repo: str) -> list[Layer]:
    """The newest first. If the user has deleted one, the others are of no use."""
    found = files.read_json(_offer_file(repo), _Offered)
    layers = found.layers if found else []
    return layers if all(_exists(layer.name) for layer in layers) else []


def offer(repo: str, layers: list[Layer]) -> None:
    files.write_json(_offer_file(repo), _Offered(1, layers), durable=False)


def use(slug: str, repo: str, layers: list[str]) -> None:
    used = _Used(1, _used_by(slug) | {repo: layers})
    files.write_json(SandboxFolder(slug).cache_layers, used, durable=False)


def under_home_of(slug: str) -> list[str]:
    """The folders of a task's layers, the topmost first."""
    used = (layer for layers in _used_by(slug).values() for layer in layers)
    return [str(folder_of(layer)) for layer in used if _exists(layer)]


def prune() -> None:
    if not root().is_dir():
        return
    with lock():
        wanted: set[str] = set()
        for repo in files.names_in(root() / "repos"):
            if time.time() - _offer_file(repo).lstat().st_mtime > UNUSED_FOR_SECONDS:
                untrusted.delete(_offer_file(repo))
            wanted.update(layer.name for layer in offered(repo))
        for slug in files.names_in(places.sessions_home()):
            wanted.update(*_used_by(slug).values())
        unwanted = [n for n in files.names_in(root() / "layers") if Path(n).stem not in wanted]
    for name in unwanted:
        with suppress(OSError):  # another crew may be at it too
            untrusted.delete(folder_of(name))


def _offer_file(repo: str) -> Path:
    return root() / "repos" / repo


def _used_by(slug: str) -> dict[str, list[str]]:
    found = files.read_json(SandboxFolder(slug).cache_layers, _Used)
    return found.layers if found else {}


def _exists(layer: str) -> bool:
    return layer.isalnum() and folder_of(layer).is_dir()
