"""The issues that this machine has claimed, kept in the source's scratch folder.

It tells our own claim from someone else's, and says which issues to watch until they are closed.
"""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Literal
from zlib import crc32

import msgspec

from .protocol import scratch_path, set_aside


class Claim(msgspec.Struct, frozen=True, omit_defaults=True, rename="camel"):
    ref: str
    title: str
    run_id: str
    written_at: float
    owner: str = ""
    """Whom it was assigned to, if not to us."""
    taken_from: str = ""
    """The state in which it was last claimed as ready."""
    released: bool = False
    """A person has put it back since, so whoever starts it next may be someone else."""
    held_in: str = ""
    """The ready state that a finished run had to leave it in."""
    closed: bool = False
    ended_at: float = 0
    """When it was first seen closed, or no longer seen at all."""
    round: int = 0
    """The round that this is about: see `rounds.py`."""


class _File(msgspec.Struct):
    version: Literal[1]
    claims: dict[str, Claim]


class Claims:
    def __init__(self) -> None:
        self._path = Path(scratch_path("claims.json"))
        # There from when the claims were found damaged, until a poll has made up for it.
        self._lost = Path(scratch_path("claims.lost"))

    @property
    def were_lost(self) -> bool:
        return self._lost.exists()

    def note_made_up_for(self) -> None:
        self._lost.unlink(missing_ok=True)

    def read(self) -> dict[str, Claim]:
        try:
            return msgspec.json.decode(self._path.read_bytes(), type=_File).claims
        except FileNotFoundError:
            return {}
        except (msgspec.DecodeError, UnicodeDecodeError):
            self._lost.touch()
            set_aside(str(self._path))
            return {}

    def release(self, name: str) -> None:
        with self.editing() as claims:
            if name in claims:
                claims[name] = msgspec.structs.replace(claims[name], released=True)

    @contextmanager
    def turn(self, name: str) -> Iterator[None]:
        """A call may outlive a crew that was killed, and must not cross the next one's."""
        with open(scratch_path("turns.lock"), "w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX, 1, crc32(name.encode(errors="replace")))
            yield

    @contextmanager
    def editing(self) -> Iterator[dict[str, Claim]]:
        with open(scratch_path("claims.lock"), "w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            claims = self.read()
            yield claims
            draft = Path(scratch_path("claims.new"))
            with draft.open("wb") as file:
                file.write(msgspec.json.encode(_File(1, claims)))
                file.flush()
                os.fsync(file.fileno())
            draft.replace(self._path)
