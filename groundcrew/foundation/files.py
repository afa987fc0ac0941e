"""Whole-file reads and writes that survive the process dying between any two lines."""

import errno
import os
from contextlib import suppress
from pathlib import Path
from types import GenericAlias
from typing import Generic, Literal, TypeVar

import msgspec

from groundcrew.foundation import places

T = TypeVar("T")

DRAFT_SUFFIX = ".draft"

_NO_FILE_THERE = (errno.ENOENT, errno.EISDIR, errno.ENOTDIR, errno.EACCES, errno.ELOOP, errno.ENXIO)


class Stored(msgspec.Struct, rename="camel", omit_defaults=True):
    """The shape of JSON that crew writes: camelCase keys, and none for what is absent."""


def write_atomically(path: Path, data: bytes, *, mode: int = 0o600, durable: bool = True) -> None:
    """Readers see the old file or the new one. If `durable`, so does a boot after a power cut."""
    folder = os.path.dirname(path)
    draft = os.path.join(folder, f".{os.urandom(6).hex()}{DRAFT_SUFFIX}")
    if not os.path.isdir(folder):
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    try:
        with open(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, mode), "wb") as file:
            file.write(data)
            if durable:
                file.flush()
                os.fsync(file.fileno())
        os.replace(draft, path)
    except OSError as error:
        with suppress(OSError):
            os.unlink(draft)
        raise OSError(error.errno, error.strerror, str(path)) from error


def write_json(path: Path, value: object, *, durable: bool = True) -> None:
    write_atomically(path, msgspec.json.format(msgspec.json.encode(value)) + b"\n", durable=durable)


def write_script(path: Path, text: str, mode: int = 0o600) -> None:
    """For text that is made anew for each launch, and in which a path keeps every byte."""
    write_atomically(path, os.fsencode(text), mode=mode, durable=False)


def read_json(path: Path | str, shape: type[T]) -> T | None:
    """None if the file is absent, or does not hold a `shape`."""
    return decode_json(read(path), shape)


def read(path: Path | str) -> bytes:
    """Empty if there is no file there that may be read. A pipe in its place does not block."""
    try:
        with open(path, "rb", buffering=0, opener=_without_waiting) as file:
            return file.read() or b""
    except OSError as error:
        if error.errno in _NO_FILE_THERE:
            return b""
        raise


def _without_waiting(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NONBLOCK)


def decode_json(data: bytes, shape: type[T]) -> T | None:
    """None if it is not a `shape`."""
    try:
        return msgspec.json.decode(data, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError):
        return None


def names_in(folder: Path) -> list[str]:
    """The folder's entries in order, without writes that are under way; none if it is absent."""
    try:
        return sorted(name for name in os.listdir(folder) if not name.endswith(DRAFT_SUFFIX))
    except (FileNotFoundError, NotADirectoryError):
        return []


def can_write_in(folder: Path) -> bool:
    """If it is absent, whether it could be made."""
    nearest = os.path.abspath(folder)
    while not os.path.lexists(nearest):
        nearest = os.path.dirname(nearest)
    return os.path.isdir(nearest) and os.access(nearest, os.W_OK | os.X_OK)


class Table(Generic[T]):
    """A file in the state folder that holds `{"version": 1, key: {NAME: a shape, ...}}`."""

    def __init__(self, name: str, key: str, shape: type[T], *, durable: bool) -> None:
        self._name, self._key, self._durable = name, key, durable
        rows = GenericAlias(dict, (str, shape))
        self._file = msgspec.defstruct("Table", [("version", Literal[1]), (key, rows)])

    def load(self) -> dict[str, T]:
        """Empty if the file is absent or damaged."""
        stored = read_json(places.state_home() / self._name, self._file)
        return getattr(stored, self._key) if stored else {}

    def save(self, rows: dict[str, T]) -> None:
        write_json(places.state_home() / self._name, self._file(1, rows), durable=self._durable)
