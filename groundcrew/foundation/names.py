"""The names that follow from a task id."""

import os
import re
import zlib
from collections.abc import Collection

from groundcrew.foundation.errors import CrewError, did_you_mean

SESSION_PREFIX = "crew-"
# A slug names files, and file systems stop at 255 bytes.
MAX_SLUG_LENGTH = 200

_NOT_IN_SLUG = re.compile(r"[^a-z0-9]+")


def join_task_id(source: str, own_id: str) -> str:
    return f"{source}:{own_id}"


def split_task_id(task_id: str) -> tuple[str, str]:
    """The source's name, and the source's own id for the task."""
    source, _, own_id = task_id.partition(":")
    return source, own_id


def plain_id(task_id: str) -> str:
    """Without the `~` and checksum by which a source may keep its slug apart from others."""
    stem, _, checksum = task_id.rpartition("~")
    return stem if stem and checksum == _checksum(split_task_id(stem)[1]) else task_id


def slug_of(task_id: str) -> str:
    return _NOT_IN_SLUG.sub("-", task_id.lower()).strip("-")


def file_stem(text: str) -> str:
    """Like a slug, but different for texts whose slugs clash."""
    return f"{slug_of(text)[-MAX_SLUG_LENGTH:]}-{_checksum(text)}"


def session_name(slug: str) -> str:
    return SESSION_PREFIX + slug


def new_run_id() -> str:
    return f"r_{os.urandom(4).hex()}"


def match_task(reference: str, task_ids: Collection[str]) -> str | None:
    """The task that `reference` names: by id, by its source's own id or by slug, in any case."""
    if reference in task_ids:
        return reference
    folded = reference.casefold()
    matches = [task_id for task_id in task_ids if reference in _spellings(task_id)] or [
        task_id
        for task_id in task_ids
        if folded in (*map(str.casefold, _spellings(task_id)), slug_of(task_id))
    ]
    if len(set(map(plain_id, matches))) > 1:
        raise CrewError(
            f'"{reference}" is ambiguous. Give the full id: {" or ".join(sorted(matches))}.'
        )
    return min(matches, default=None)


def suggest_tasks(reference: str, task_ids: Collection[str], listed_by: str = "crew status") -> str:
    """A sentence, with a leading space, for when `reference` names none of `task_ids`."""
    spelt = {t if ":" in reference else split_task_id(t)[1]: t for t in task_ids}
    return did_you_mean(reference, spelt, spelt) or f" `{listed_by}` lists them."


def _spellings(task_id: str) -> tuple[str, ...]:
    plain = plain_id(task_id)
    return task_id, split_task_id(task_id)[1], plain, split_task_id(plain)[1]


def _checksum(text: str) -> str:
    return f"{zlib.crc32(os.fsencode(text)):08x}"
