"""Keeps apart the ids that would give one slug, from which crew names a task's folder and branch.

A slug keeps only `a-z` and `0-9`, so such an id ends in `~` and its checksum. crew knows that
ending: it takes the id without it too, and keeps whichever spelling a task has run under.
"""

from __future__ import annotations

import re
from zlib import crc32

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

_NOT_IN_SLUG = re.compile("[^a-z0-9]+")


def namesakes(names: Iterable[str]) -> set[str]:
    """Those that differ from another only in letter case and punctuation."""
    by_slug: dict[str, set[str]] = {}
    for name in names:
        by_slug.setdefault(_NOT_IN_SLUG.sub("-", name.lower()).strip("-"), set()).add(name)
    return {name for alike in by_slug.values() if len(alike) > 1 for name in alike}


def distinct(task_id: str, has_namesake: bool) -> str:
    """One in another script always gets the ending: its namesake may be a task long gone."""
    return _with_checksum(task_id) if has_namesake or not task_id.isascii() else task_id


def plain(task_id: str) -> str:
    stem = task_id.rpartition("~")[0]
    return stem if stem and _with_checksum(stem) == task_id else task_id


def _with_checksum(task_id: str) -> str:
    return f"{task_id}~{crc32(task_id.encode(errors='replace')):08x}"
