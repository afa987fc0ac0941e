"""`.packs/`: the copies of the archives, and the app's files as they were before."""

import hashlib
import shutil
from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Literal

import msgspec

from ..world.files import read_if_there
from .archives import PACKS, Archive
from .errors import LocalPackagesError

_GITIGNORE = b"# Made by `crewspec local-packages`, and removed by its --off.\n*\n"


class _Original(msgspec.Struct):
    content: bytes | None
    #: The digest of what we left in its place. A file that still has it was edited by nobody else.
    replaced_by: str


class _Originals(msgspec.Struct):
    version: Literal[1]
    files: dict[str, _Original]


class PacksFolder:
    def __init__(self, app: Path) -> None:
        self.folder = app / PACKS
        self.originals = self.folder / "originals.json"
        self._gitignore = self.folder / ".gitignore"

    def check(self) -> None:
        if self.folder.is_symlink() or (self.folder.exists() and not self._is_ours()):
            raise LocalPackagesError(
                f"{PACKS} was not made by this command, which would delete it. Move it away first."
            )

    def add(self, archives: Iterable[Archive]) -> None:
        self.folder.mkdir(exist_ok=True)
        self._gitignore.write_bytes(_GITIGNORE)
        for archive in archives:
            copy = self.folder.parent / archive.copy
            copy.parent.mkdir(exist_ok=True)
            shutil.copyfile(archive.source, copy)

    def copies(self) -> set[str]:
        return {path.name for path in self.folder.glob("*/") if path.is_dir()}

    def keep_only(self, copies: Collection[str]) -> None:
        """Remove the other copies, and with the last one the folder itself."""
        for name in self.copies().difference(copies):
            shutil.rmtree(self.folder / name)
        if not copies and self.folder.exists():
            shutil.rmtree(self.folder)

    def original(self, path: Path) -> bytes | None:
        """The file as it was before we changed it or, if it was edited since, as it is now."""
        now = read_if_there(path)
        original = self._read().get(path.name)
        return original.content if original and original.replaced_by == _digest(now) else now

    def remembers(self, path: Path) -> bool:
        return path.name in self._read()

    def remember(self, originals: dict[Path, bytes | None]) -> None:
        """Note what these files held before they became what they are now."""
        files = {p.name: _Original(old, _digest(read_if_there(p))) for p, old in originals.items()}
        write(self.originals, msgspec.json.encode(_Originals(1, files)))

    def _read(self) -> dict[str, _Original]:
        try:
            return msgspec.json.decode(self.originals.read_bytes(), type=_Originals).files
        except (FileNotFoundError, msgspec.DecodeError):
            return {}  # The manifest's own record is enough to undo everything.

    def _is_ours(self) -> bool:
        if read_if_there(self._gitignore) == _GITIGNORE:
            return True
        return self.folder.is_dir() and not any(self.folder.iterdir())


def write(path: Path, content: bytes | None) -> None:
    """Replace a file whole, keeping its mode and any link to it. `None` removes it."""
    path = path.resolve()
    if content == read_if_there(path):
        return
    if content is None:
        path.unlink()
        return
    draft = path.with_name(f".{path.name}.new")
    draft.write_bytes(content)
    if path.exists():
        shutil.copymode(path, draft)
    draft.replace(path)


def _digest(content: bytes | None) -> str:
    return hashlib.sha256(content or b"").hexdigest()
