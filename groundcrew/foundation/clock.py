"""Times as they are stored: ISO 8601 in UTC. Two of our own stamps compare as text."""

import time
from datetime import UTC, datetime

_UNITS = (("d", 86400), ("h", 3600), ("m", 60))


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def stamp(moment: float) -> str:
    """To the second."""
    return datetime.fromtimestamp(moment, UTC).strftime("%Y-%m-%dT%H:%M:%SZ")


def local(moment: float) -> str:
    """For a person: such as `Jan 31 05:30`."""
    return time.strftime("%b %d %H:%M", time.localtime(moment))


def epoch(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


def to_the_second(text: str) -> str:
    """Such as `Jan 31 05:30:00`; `?` for a time that cannot be read."""
    try:
        return time.strftime("%b %d %H:%M:%S", time.localtime(epoch(text)))
    except (ValueError, OverflowError, OSError):
        return "?"


def is_stamp(text: str) -> bool:
    try:
        epoch(text)
    except ValueError:
        return False
    return True


def age(stamp: str) -> str:
    """Such as `12m`; `?` for a time that cannot be read."""
    if not is_stamp(stamp):
        return "?"
    seconds = max(int(time.time() - epoch(stamp)), 0)
    return next(
        (f"{seconds // size}{unit}" for unit, size in _UNITS if seconds >= size), f"{seconds}s"
    )
