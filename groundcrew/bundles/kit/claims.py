"""The issues that this machine has claimed, kept in the source's scratch folder.

It tells our own claim from someone else's, and says which issues to watch until they are closed.
"""

import fcntl
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Literal
from zlib import crc32

import msgspec
from msgspec.structs import replace

from .issue import Issue
from .protocol import scratch_path, set_aside

# Long enough to outlast a dirty worktree that holds up the reap.
_REMEMBER_SECONDS = 30 * 24 * 3600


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

    def record(self, name: str, issue: Issue, run_id: str, number: int, held_in: str = "") -> None:
        claim = Claim(issue.ref, issue.title, run_id, time.time(), issue.owner, held_in=held_in)
        with self._editing() as claims:
            earlier = claims.get(name, claim).taken_from
            taken_from = issue.state if issue.phase == "ready" and not held_in else earlier
            claims[name] = replace(claim, taken_from=taken_from, round=number)

    def catch_up(self, before: dict[str, Claim], issues: Mapping[str, Issue]) -> dict[str, Claim]:
        """The claims from `before` a poll, brought up to date with what it saw, by ref."""
        after = {name: _observed(claim, issues.get(claim.ref)) for name, claim in before.items()}
        horizon = time.time() - _REMEMBER_SECONDS
        expired = {name for name, claim in before.items() if 0 < claim.ended_at < horizon}
        if before == after and not expired:
            return after
        with self._editing() as claims:
            for name, claim in after.items():
                if claims.get(name) != before[name]:
                    continue  # an update got in during the poll, and knows better
                if name in expired and claim.ended_at:
                    del claims[name]
                else:
                    claims[name] = claim
        return after

    def release(self, name: str) -> None:
        with self._editing() as claims:
            if name in claims:
                claims[name] = replace(claims[name], released=True)

    @contextmanager
    def turn(self, name: str) -> Iterator[None]:
        """A call may outlive a crew that was killed, and must not cross the next one's."""
        with open(scratch_path("turns.lock"), "w") as lock:
            fcntl.lockf(lock, fcntl.LOCK_EX, 1, crc32(name.encode(errors="replace")))
            yield

    @contextmanager
    def _editing(self) -> Iterator[dict[str, Claim]]:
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


def in_light_of(claim: Claim | None, issue: Issue) -> Issue:
    """An issue that has moved on from our review, say to QA, has not been put back."""
    moved_on = claim and issue.under_way and issue.state != claim.taken_from
    return replace(issue, phase="started") if moved_on and issue.phase == "ready" else issue


def _observed(claim: Claim, issue: Issue | None) -> Claim:
    """The claim, brought up to date with what a poll saw."""
    if issue is None:  # perhaps only for this poll
        return replace(claim, ended_at=claim.ended_at or time.time())
    if issue.phase == "closed":
        return replace(claim, closed=True, held_in="", ended_at=claim.ended_at or time.time())
    held_in = claim.held_in if issue.state == claim.held_in else ""
    released = claim.released or (issue.phase == "ready" and not held_in)
    return replace(claim, closed=False, ended_at=0, held_in=held_in, released=released)
