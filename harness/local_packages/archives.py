"""Finding the built packages in a folder, and reading from each what it is called."""

import email
import hashlib
import re
import tarfile
import zipfile
import zlib
from collections.abc import Collection
from pathlib import Path, PurePosixPath

import msgspec
from packaging.utils import canonicalize_name, parse_wheel_filename

from .errors import LocalPackagesError

PACKS = ".packs"
WHEEL = ".whl"
TARBALL = ".tgz"

_DIGEST_LENGTH = 12
_COPY = re.compile(rf"{re.escape(PACKS)}/[0-9a-f]{{{_DIGEST_LENGTH}}}/")
_NPM_NAME = re.compile(r"(@[\w~-][\w.~-]*/)?[\w~-][\w.~-]*", re.ASCII)
_DAMAGED = (EOFError, ValueError, tarfile.TarError, zipfile.BadZipFile, zlib.error, OSError)


class Archive(msgspec.Struct, frozen=True):
    source: Path
    name: str
    version: str
    #: Where its copy goes, from the app's folder. Each content has a path of its own, so that no
    #: cache or lock file takes a rebuild with the same version for the build before it.
    copy: PurePosixPath

    @property
    def kind(self) -> str:
        return self.copy.suffix


class _PackageJson(msgspec.Struct):
    name: str
    version: str


def is_copy(origin: object) -> bool:
    """Whether this is a path, URL or dependency spec that leads to one of our copies."""
    return isinstance(origin, str) and _COPY.search(origin) is not None


def is_stale(origin: str, archives: Collection[Archive]) -> bool:
    """Whether a package came from one of our copies, but from none of these."""
    return is_copy(origin) and not any(str(archive.copy) in origin for archive in archives)


def find(folder: Path, app: Path, kinds: Collection[str]) -> tuple[list[Archive], list[Path]]:
    """The packages of these kinds in the folder, and the other files that are there."""
    if not folder.is_dir():
        problem = "is not a folder" if folder.exists() else "does not exist"
        raise LocalPackagesError(f"{folder} {problem}. Name the folder that you built into.")
    if folder.resolve().is_relative_to((app / PACKS).resolve()):
        raise LocalPackagesError(
            f"{folder} holds this command's own copies, which each run replaces. "
            "Name the folder that you built into."
        )
    files = sorted(p for p in folder.iterdir() if not p.is_dir() and not p.name.startswith("."))
    others = [path for path in files if path.suffix.lower() not in kinds]
    if len(others) == len(files):
        found = f", only {', '.join(path.name for path in others[:5])}" if others else ""
        raise LocalPackagesError(
            f"{folder} has no {' or '.join(kinds)} file{found}. Build into it first, "
            "with `uv build --out-dir` or `npm pack --pack-destination`."
        )
    return _read_all([path for path in files if path.suffix.lower() in kinds]), others


def _read_all(paths: list[Path]) -> list[Archive]:
    archives: dict[tuple[str, str], Archive] = {}
    problems = []
    for path in paths:
        try:
            archive = _read(path)
        except _DAMAGED as error:
            reason = str(error).partition("\n")[0]
            problems.append(f"{path} is not a package: {reason}. Build it again, or remove it.")
            continue
        first = archives.setdefault((archive.kind, archive.name), archive)
        if first is not archive:
            problems.append(f"{first.source} and {path} are both {first.name}. Remove one of them.")
    if problems:
        raise LocalPackagesError("\n".join(problems))
    return list(archives.values())


def _read(path: Path) -> Archive:
    if path.suffix.lower() == WHEEL:
        file_name = path.stem + WHEEL
        name, version = _wheel_identity(path)
        if parse_wheel_filename(file_name)[0] != name:
            raise ValueError(f"it holds {name}, and a wheel must be named after what it holds")
    else:
        name, version = _tarball_identity(path)
        # npm reads a path as a URL, in which "#" or "%" would mean something else.
        file_name = re.sub(r"[^\w.-]", "-", path.stem) + TARBALL
    with path.open("rb") as file:
        digest = hashlib.file_digest(file, "sha256").hexdigest()
    return Archive(path, name, version, PurePosixPath(PACKS, digest[:_DIGEST_LENGTH], file_name))


def _wheel_identity(path: Path) -> tuple[str, str]:
    with zipfile.ZipFile(path) as wheel:
        found = [n for n in wheel.namelist() if re.fullmatch(r"[^/]+\.dist-info/METADATA", n)]
        if len(found) != 1:
            raise ValueError("it needs exactly one .dist-info/METADATA")
        metadata = email.message_from_bytes(wheel.read(found[0]))
    if not metadata["Name"] or not metadata["Version"]:
        raise ValueError("its METADATA lacks a Name or a Version")
    name = canonicalize_name(str(metadata["Name"]).strip(), validate=True)
    return name, str(metadata["Version"]).strip()


def _tarball_identity(path: Path) -> tuple[str, str]:
    with tarfile.open(path, "r:gz") as tarball:
        # The top folder is usually "package", but npm takes any name.
        found = [m for m in tarball if PurePosixPath(m.name).parts[1:] == ("package.json",)]
        file = tarball.extractfile(found[-1]) if found and found[-1].isfile() else None
        if file is None:
            raise ValueError("it has no package/package.json")
        package = msgspec.json.decode(file.read().decode("utf-8-sig"), type=_PackageJson)
    if not _NPM_NAME.fullmatch(package.name):
        raise ValueError(f"{package.name!r} is no name for an npm package")
    return package.name, package.version
