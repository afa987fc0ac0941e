"""What uv, npm and bun have in common: a manifest, a lock file and a command that installs."""

import glob
import shlex
import shutil
import subprocess
from abc import ABC, abstractmethod
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any, ClassVar

from tomlkit.exceptions import TOMLKitError

from .archives import Archive
from .errors import LocalPackagesError


class Installer(ABC):
    #: The suffix of the archives that it installs.
    kind: ClassVar[str]
    command: ClassVar[tuple[str, ...]]

    def __init__(self, manifest: Path, lock: str) -> None:
        self.app = manifest.parent
        self.manifest = manifest
        self.lock = self.app / lock

    @abstractmethod
    def with_overrides(self, text: str, archives: Sequence[Archive]) -> str:
        """The manifest's text, made to use the archives."""

    @abstractmethod
    def without_overrides(self, text: str) -> str:
        """The manifest's text, with what `with_overrides` did undone."""

    @abstractmethod
    def install(self, plain: bytes, archives: Sequence[Archive]) -> None:
        """Install the app with no local builds but these. `plain` is its manifest without them."""

    @abstractmethod
    def origins(self) -> list[tuple[str, str]] | None:
        """Each installed package's name and where it came from, if that can be known."""

    @abstractmethod
    def check_project(self) -> None:
        """Refuse an app in which overrides would have no effect."""

    def switched_on(self, plain: bytes, archives: Sequence[Archive]) -> bytes:
        return self._edited(plain, lambda text: self.with_overrides(text, archives))

    def switched_off(self, manifest: bytes) -> bytes:
        return self._edited(manifest, self.without_overrides)

    def _edited(self, manifest: bytes, edit: Callable[[str], str]) -> bytes:
        mark = BOM_UTF8 if manifest.startswith(BOM_UTF8) else b""
        try:
            return mark + edit(manifest.decode("utf-8-sig")).encode()
        except (ValueError, TOMLKitError) as error:
            raise LocalPackagesError(f"Cannot edit {self.manifest.name}: {error}.") from error

    def check(self) -> None:
        self.check_project()
        if not shutil.which(self.command[0]):
            raise LocalPackagesError(
                f"{self.command[0]} installs this app, but is not on PATH. Install it first."
            )

    def run(self, *command: str) -> None:
        if status := subprocess.run(command, cwd=self.app, check=False).returncode:
            raise LocalPackagesError(f"`{shlex.join(command)}` failed with exit status {status}.")

    def refuse_foreign_locks(self, *names: str) -> None:
        for name in names:
            if (self.app / name).exists() and not self.lock.exists():
                raise LocalPackagesError(
                    f"This app is locked by {name}. Only uv, npm and bun projects are supported."
                )

    def refuse_member_of(self, root: Path, members: Iterable[str], excluded: Iterable[str]) -> None:
        def matches(patterns: Iterable[str]) -> bool:
            found = (
                path
                for pattern in patterns
                for path in glob.iglob(pattern, root_dir=root, recursive=True)
            )
            return any(root / path == self.app for path in found)

        if matches(members) and not matches(excluded):
            raise LocalPackagesError(
                f"This app is a member of the workspace in {root}, and overrides count only "
                "there. Run this command in that folder."
            )


def value_at(value: Any, path: Sequence[str]) -> Any:
    """What these keys lead to in a parsed manifest, or `None`."""
    for key in path:
        value = value.get(key) if isinstance(value, Mapping) else None
    return value
