"""Finds source bundles and reads their manifests."""

from pathlib import Path
from typing import Literal

import msgspec

from groundcrew.foundation import files, jsonc, places
from groundcrew.foundation.errors import CrewError

MANIFEST = "source.json"
SUPPORTED_PROTOCOLS = (1,)

Origin = Literal["user", "package"]


class Commands(msgspec.Struct):
    list: str
    get: str | None = None
    update: str | None = None


class Manifest(msgspec.Struct, rename="camel"):
    commands: Commands
    description: str | None = None
    setup: dict[str, str] = {}
    secrets: list[str] = []
    environment: dict[str, str] = {}
    pass_environment: list[str] = []
    network: list[str] = []
    writable_paths: list[str] = []
    watch_paths: list[str] = []
    prerequisites: list[str] = []
    concurrent_updates: bool = False


class _Heading(msgspec.Struct, rename="camel"):
    """The part of a manifest that every protocol version has."""

    protocol_version: int
    name: str | None = None


class Bundle(msgspec.Struct):
    """One that cannot be used has a `problem` and no `manifest`.

    If its `source.json` could not even be parsed, it has no `protocol_version` either.
    """

    name: str
    folder: Path
    origin: Origin
    protocol_version: int | None = None
    manifest: Manifest | None = None
    problem: str | None = None
    overrides: bool = False


def discover() -> list[Bundle]:
    """The user's bundles, then the shipped ones that they do not override."""
    own = user_bundles()
    taken = {bundle.name for bundle in own}
    shipped = _read_all(places.shipped_bundles(), "package")
    return own + [bundle for bundle in shipped if bundle.name not in taken]


def user_bundles() -> list[Bundle]:
    return _read_all(places.user_bundles(), "user")


def find(kind: str, own: list[Bundle]) -> Bundle | None:
    """Takes the result of `user_bundles`, and reads no shipped manifest but the one asked for."""
    by_name = {bundle.folder.name: bundle for bundle in own} | {b.name: b for b in own}
    if kind in by_name:
        return by_name[kind]
    return _read(places.shipped_bundles() / kind, "package") if _is_shipped(kind) else None


def _is_shipped(name: str) -> bool:
    return "/" not in name and (places.shipped_bundles() / name / MANIFEST).exists()


def _read_all(parent: Path, origin: Origin) -> list[Bundle]:
    folders = (parent / name for name in files.names_in(parent))
    return [_read(folder, origin) for folder in folders if (folder / MANIFEST).exists()]


def _read(folder: Path, origin: Origin) -> Bundle:
    bundle = Bundle(folder.name, folder, origin)
    try:
        heading = jsonc.read(folder / MANIFEST, _Heading)
        bundle.name = heading.name or folder.name
        if heading.protocol_version in SUPPORTED_PROTOCOLS:
            bundle.manifest = jsonc.read(folder / MANIFEST, Manifest)
        else:
            bundle.problem = (
                f"{folder / MANIFEST} has protocol version {heading.protocol_version}, which is "
                f"unsupported (supported: {', '.join(map(str, SUPPORTED_PROTOCOLS))}). "
                "Upgrade crew, or install a version of the bundle that it supports."
            )
        bundle.protocol_version = heading.protocol_version
    except CrewError as error:
        bundle.problem = str(error)
    bundle.overrides = origin == "user" and _is_shipped(bundle.name)
    return bundle
