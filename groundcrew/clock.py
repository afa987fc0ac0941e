"""Times as they are stored: ISO 8601 in UTC. Two of our own stamps compare as text."""

from datetime import UTC, datetime


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z")


def epoch(stamp: str) -> float:
    return datetime.fromisoformat(stamp).timestamp()


def is_stamp(text: str) -> bool:
    try:
        epoch(text)
    except ValueError:
        return False
    return True
