"""The names that follow from a task id."""

import os
import re
import zlib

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


def slug_of(task_id: str) -> str:
    return _NOT_IN_SLUG.sub("-", task_id.lower()).strip("-")


def file_stem(text: str) -> str:
    """Like a slug, but different for texts whose slugs clash."""
    return f"{slug_of(text)[-MAX_SLUG_LENGTH:]}-{zlib.crc32(os.fsencode(text)):08x}"


def branch_name(prefix: str, slug: str) -> str:
    return f"{prefix}/{slug}"


def session_name(slug: str) -> str:
    return SESSION_PREFIX + slug


def new_run_id() -> str:
    return f"r_{os.urandom(4).hex()}"
