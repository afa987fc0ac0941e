"""Reinstalls crew from where this copy came from, with the installer that put it here.

The name `groundcrew` on a public index is someone else's, so every command gives a location.
"""

import sys
from importlib import metadata
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import url2pathname

import msgspec

from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError

DISTRIBUTION = "groundcrew"

_UV_REINSTALL = ("--reinstall-package", DISTRIBUTION)
_BY_HAND = "Install it again from a clone, a wheel or a git URL."


class _Vcs(msgspec.Struct):
    vcs: str
    requested_revision: str | None = None


class _Folder(msgspec.Struct):
    editable: bool = False


class Origin(msgspec.Struct):
    """The `direct_url.json` that installers leave in a distribution's metadata."""

    url: str
    vcs_info: _Vcs | None = None
    dir_info: _Folder | None = None
    subdirectory: str | None = None

    @property
    def local_path(self) -> Path | None:
        parts = urlsplit(self.url)
        return Path(url2pathname(parts.path)) if parts.scheme == "file" else None

    @property
    def install_arguments(self) -> list[str]:
        if self.dir_info and self.local_path:
            folder = str(self.local_path / (self.subdirectory or ""))
            return ["--editable", folder] if self.dir_info.editable else [folder]
        url = self.url
        if vcs := self.vcs_info:
            revision = f"@{vcs.requested_revision}" if vcs.requested_revision else ""
            url = f"{vcs.vcs}+{url}{revision}"
        return [f"{url}#subdirectory={self.subdirectory}" if self.subdirectory else url]


class Upgrade(msgspec.Struct, frozen=True):
    command: list[str]
    # A folder is installed as it stands, so newer code has to be pulled into it first.
    checkout: Path | None


def plan() -> Upgrade:
    try:
        installed = metadata.distribution(DISTRIBUTION)
    except metadata.PackageNotFoundError:
        raise CrewError(f"this copy of crew was not put here by an installer. {_BY_HAND}") from None
    installer = (installed.read_text("INSTALLER") or "").strip()
    return plan_for(installed.read_text("direct_url.json"), installer, Path(sys.executable))


def plan_for(direct_url: str | None, installer: str, python: Path) -> Upgrade:
    try:
        origin = msgspec.json.decode(direct_url or "", type=Origin)
    except msgspec.DecodeError:
        raise CrewError(
            "this copy does not record where it came from, and crew never installs itself by "
            f"name: on a public index, that name is someone else's. {_BY_HAND}"
        ) from None
    if origin.local_path and not origin.local_path.exists():
        raise CrewError(f"crew was installed from {origin.local_path}, which is gone. {_BY_HAND}")
    command = _installer_command(installer, python) + origin.install_arguments
    if not process.find_program(command[0]):
        raise CrewError(f"crew was installed by {command[0]}, which is not on PATH. Put it there.")
    return Upgrade(command, origin.local_path if origin.dir_info else None)


def _installer_command(installer: str, python: Path) -> list[str]:
    """The version number may not have changed, so each of these insists on reinstalling."""
    environment = python.parent.parent
    if (environment / "pipx_metadata.json").exists():
        return ["pipx", "install", "--force"]
    if (environment / "uv-receipt.toml").exists():
        return ["uv", "tool", "install", *_UV_REINSTALL]
    if installer == "uv":
        return ["uv", "pip", "install", "--python", str(python), *_UV_REINSTALL]
    if installer == "pip":
        return [str(python), "-P", "-m", "pip", "install", "--force-reinstall"]
    raise CrewError(f"crew was installed by {installer or 'an unknown installer'}. {_BY_HAND}")
