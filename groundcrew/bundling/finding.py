"""Finds bundles and reads their manifests."""

from collections.abc import Callable
from pathlib import Path
from typing import Generic, Literal, TypeVar

import msgspec

from groundcrew.foundation import files, jsonc
from groundcrew.foundation.errors import CrewError

SUPPORTED_PROTOCOLS = (1,)

Origin = Literal["user", "package"]


class Needs(msgspec.Struct, rename="camel", kw_only=True):
    """The part of a manifest that says what its bundle must be given."""

    description: str | None = None
    setup: dict[str, str] = {}
    secrets: list[str] = []
    environment: dict[str, str] = {}
    pass_environment: list[str] = []
    network: list[str] = []
    writable_paths: list[str] = []
    prerequisites: list[str] = []


M = TypeVar("M", bound=Needs)


class _Heading(msgspec.Struct, rename="camel"):
    """The part of a manifest that every protocol version has."""

    protocol_version: int
    name: str | None = None


class Bundle(msgspec.Struct, Generic[M]):
    """One that cannot be used has a `problem` and no `manifest`.

    If its manifest could not even be parsed, it has no `protocol_version` either.
    """

    name: str
    folder: Path
    origin: Origin
    protocol_version: int | None = None
    manifest: M | None = None
    problem: str | None = None
    overrides: bool = False


class Family(msgspec.Struct, Generic[M], frozen=True):
    """Sources, or forges."""

    noun: str
    manifest_type: type[M]
    user_folder: Callable[[], Path]
    shipped_folder: Path

    @property
    def manifest_name(self) -> str:
        return f"{self.noun}.json"

    def discover(self) -> list[Bundle[M]]:
        """The user's bundles, then the shipped ones that they do not override."""
        own = self.user_bundles()
        taken = {bundle.name for bundle in own}
        shipped = self._read_all(self.shipped_folder, "package")
        return own + [bundle for bundle in shipped if bundle.name not in taken]

    def user_bundles(self) -> list[Bundle[M]]:
        return self._read_all(self.user_folder(), "user")

    def find(self, kind: str, own: list[Bundle[M]]) -> Bundle[M] | None:
        """Takes the result of `user_bundles`, and reads no shipped manifest but that of `kind`."""
        by_name = {bundle.folder.name: bundle for bundle in own} | {b.name: b for b in own}
        if kind in by_name:
            return by_name[kind]
        return self._read(self.shipped_folder / kind, "package") if self._ships(kind) else None

    def _ships(self, name: str) -> bool:
        return "/" not in name and (self.shipped_folder / name / self.manifest_name).exists()

    def _read_all(self, parent: Path, origin: Origin) -> list[Bundle[M]]:
        folders = (parent / name for name in files.names_in(parent))
        return [self._read(it, origin) for it in folders if (it / self.manifest_name).exists()]

    def _read(self, folder: Path, origin: Origin) -> Bundle[M]:
        bundle: Bundle[M] = Bundle(folder.name, folder, origin)
        file = folder / self.manifest_name
        try:
            heading = jsonc.read(file, _Heading)
            bundle.name = heading.name or folder.name
            if heading.protocol_version in SUPPORTED_PROTOCOLS:
                bundle.manifest = jsonc.read(file, self.manifest_type)
            else:
                bundle.problem = (
                    f"{file} has protocol version {heading.protocol_version}, which is "
                    f"unsupported (supported: {', '.join(map(str, SUPPORTED_PROTOCOLS))}). "
                    "Upgrade crew, or install a version of the bundle that it supports."
                )
            bundle.protocol_version = heading.protocol_version
        except CrewError as error:
            bundle.problem = str(error)
        bundle.overrides = origin == "user" and self._ships(bundle.name)
        return bundle
