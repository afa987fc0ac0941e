"""What earlier polls saw of each pull request, and which of it to read again.

A new review or comment moves a pull request's `updated_at`. A check does not, nor does an edit or
the resolving of a thread, and no request gives those for many at once. So they are read in turns.
"""

import os
from collections.abc import Iterable
from pathlib import Path

import msgspec

from ...kit.forge import Check, Comment, Review
from ...kit.protocol import scratch_path
from .shapes import Pull

CHECKS_IN_TURN = 4
DISCUSSIONS_IN_TURN = 1

_AWAITED_WEIGHT = 10
_FIRST_CHECK_WITHIN_SECONDS = 600
_SILENCE_TRUSTED_SECONDS = 3600
_FORGOTTEN_AFTER_SECONDS = 7 * 86400


class Seen(msgspec.Struct):
    head: str = ""
    head_since: float = 0
    checks: list[Check] = []
    checks_at: float = 0
    #: The `stamp_of` that the reviews and comments are sure to be whole for.
    stamp: str = ""
    reviews: list[Review] = []
    comments: list[Comment] = []
    discussion_at: float = 0
    #: The two commits that Gitea would not merge, and since when.
    unmergeable: str = ""
    unmergeable_since: float = 0


def stamp_of(pull: Pull) -> str:
    return f"{pull.updated_at.isoformat()} {pull.comments} {pull.review_comments}"


def turn_for_checks(known: Iterable[Seen], now: float) -> list[Seen]:
    """The longest unread, where time counts for more while a result is awaited."""

    def urgency(seen: Seen) -> float:
        expected = not seen.checks and now - seen.head_since < _FIRST_CHECK_WITHIN_SECONDS
        awaited = expected or any(check.state == "pending" for check in seen.checks)
        return abs(now - seen.checks_at) * (_AWAITED_WEIGHT if awaited else 1)

    return sorted(known, key=urgency, reverse=True)[:CHECKS_IN_TURN]


def turn_for_discussion(known: Iterable[Seen], now: float) -> list[Seen]:
    """Where nothing has been said, there is nothing to edit or resolve."""
    due = [
        seen
        for seen in known
        if seen.reviews or seen.comments or now - seen.discussion_at > _SILENCE_TRUSTED_SECONDS
    ]
    return sorted(due, key=lambda seen: seen.discussion_at)[:DISCUSSIONS_IN_TURN]


class Memory:
    """A file for each pull request, so that a poll that is cut short keeps what it has read."""

    def __init__(self) -> None:
        self._folder = Path(scratch_path("pull-requests", is_folder=True))
        self._folder.mkdir(exist_ok=True)

    def recall(self, pull: Pull) -> Seen:
        try:
            return msgspec.json.decode(self._file(pull).read_bytes(), type=Seen)
        except (FileNotFoundError, ValueError):
            return Seen()

    def keep(self, pull: Pull, seen: Seen) -> None:
        draft = self._folder / f"draft-{os.urandom(4).hex()}"
        draft.write_bytes(msgspec.json.encode(seen))
        draft.replace(self._file(pull))

    def forget_old(self, now: float) -> None:
        for file in self._folder.iterdir():
            try:
                if now - file.stat().st_mtime > _FORGOTTEN_AFTER_SECONDS:
                    file.unlink()
            except FileNotFoundError:
                continue  # another poll's draft

    def _file(self, pull: Pull) -> Path:
        return self._folder / f"{pull.base.repo_id}-{pull.number}.json"
