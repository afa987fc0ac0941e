"""Installing a JavaScript app from local tarballs, with npm or bun."""

import json
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pyjson5

from . import json_text, package_json
from .archives import TARBALL, Archive, is_copy, is_stale
from .installer import Installer
from .packs_folder import write


def installer_for(manifest: Path) -> Installer:
    for lock, installer in (("bun.lock", Bun), ("bun.lockb", Bun), ("npm-shrinkwrap.json", Npm)):
        if manifest.with_name(lock).exists():
            return installer(manifest, lock)
    return Npm(manifest, "package-lock.json")


class _Node(Installer):
    kind = TARBALL

    def check_project(self) -> None:
        self.refuse_foreign_locks("pnpm-lock.yaml", "yarn.lock")
        for root in self.app.parents:
            with suppress(OSError, ValueError, KeyError):
                space = _read(root / self.manifest.name)["workspaces"]
                members = space["packages"] if isinstance(space, dict) else space
                self.refuse_member_of(root, members, [m[1:] for m in members if m.startswith("!")])

    def without_overrides(self, text: str) -> str:
        return package_json.without_overrides(text)


class Npm(_Node):
    """npm fetches a relative override from inside the package that needs it, where it is not.

    It does accept one that is already in the tree. So the first install has absolute paths, and
    then they are made relative, for the app to install from a copy of its folder.
    """

    command = ("npm", "install")
    #: The local builds that the app turned out to need, once it is installed.
    _needed: set[str] | None = None

    def with_overrides(self, text: str, archives: Sequence[Archive]) -> str:
        if self._needed is None:
            return package_json.with_overrides(text, _specs(archives, self.app))
        # As the app's own dependencies, they get into the tree first even with no lock file.
        return package_json.with_overrides(text, _specs(archives), depend_on=self._needed)

    def install(self, plain: bytes, archives: Sequence[Archive]) -> None:
        # npm keeps whatever is locked or installed as long as its version fits, even when the
        # override that brought it is gone. So the packages concerned are resolved afresh.
        names = {archive.name for archive in archives}
        for place, entry in _packages(self.lock).items():
            if _name(place) in names or is_stale(entry.get("resolved", ""), archives):
                text = self.lock.read_bytes().decode("utf-8-sig")
                write(self.lock, json_text.remove(text, ["packages", place]).encode())
        for place, entry in self._installed().items():
            if _name(place) not in names and is_stale(entry.get("resolved", ""), archives):
                self._uninstall(self.app / place)
        self.run(*self.command)
        if archives:
            self._needed = {name for name, origin in self.origins() if is_copy(origin)} & names
            write(self.manifest, self.switched_on(plain, archives))
            if self.lock.exists():
                self.run(*self.command, "--package-lock-only", "--ignore-scripts", "--no-audit")

    def origins(self) -> list[tuple[str, str]]:
        return [(_name(place), e.get("resolved", "")) for place, e in self._installed().items()]

    def _installed(self) -> dict[str, Any]:
        return _packages(self.app / "node_modules" / ".package-lock.json")

    def _uninstall(self, folder: Path) -> None:
        if (
            folder.is_dir()
            and not folder.is_symlink()
            and folder.resolve().is_relative_to(self.app)
        ):
            shutil.rmtree(folder)


class Bun(_Node):
    # Without --force, bun keeps an installed local build whose version is the published one's.
    command = ("bun", "install", "--force")

    def with_overrides(self, text: str, archives: Sequence[Archive]) -> str:
        return package_json.with_overrides(text, _specs(archives), self._section(text))

    def install(self, plain: bytes, archives: Sequence[Archive]) -> None:
        self.run(*self.command)

    def origins(self) -> list[tuple[str, str]] | None:
        try:
            packages = pyjson5.decode(self.lock.read_text("utf-8-sig")).get("packages", {})
        except (UnicodeDecodeError, pyjson5.Json5Exception):  # bun.lockb is binary
            return None
        # Each entry starts with "name@origin", and a scoped name starts with "@" as well.
        labels = [(entry[0], entry[0].index("@", 1)) for entry in packages.values()]
        return [(label[:at], label[at + 1 :]) for label, at in labels]

    def _section(self, text: str) -> str:
        """bun stops reading "resolutions" as soon as there is an "overrides"."""
        keys = package_json.parse(text)
        return "resolutions" if "resolutions" in keys and "overrides" not in keys else "overrides"


def _specs(archives: Sequence[Archive], folder: Path = Path()) -> dict[str, str]:
    return {archive.name: f"file:{folder / archive.copy}" for archive in archives}


def _read(path: Path) -> dict[str, Any]:
    return package_json.parse(path.read_text("utf-8-sig"))


def _packages(lock: Path) -> dict[str, Any]:
    """An npm lock file's packages, by folder. npm itself mends one that is missing or broken."""
    try:
        packages = json.loads(lock.read_text("utf-8-sig")).get("packages", {})
    except (FileNotFoundError, ValueError):
        return {}
    return {place: entry for place, entry in packages.items() if "node_modules/" in place}


def _name(place: str) -> str:
    return place.rpartition("node_modules/")[2]
