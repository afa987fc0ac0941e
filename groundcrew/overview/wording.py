"""Short forms for lists and times."""

import time
from collections.abc import Sequence

from groundcrew import clock

_UNITS = (("d", 86400), ("h", 3600), ("m", 60))


def some_of(items: Sequence[str], most: int = 3) -> str:
    more = len(items) - most
    return ", ".join(items[:most]) + (f" and {more:,} more" if more > 0 else "")


def age(stamp: str) -> str:
    """Such as `12m`; `?` for a time that cannot be read."""
    if not clock.is_stamp(stamp):
        return "?"
    seconds = max(int(time.time() - clock.epoch(stamp)), 0)
    return next(
        (f"{seconds // size}{unit}" for unit, size in _UNITS if seconds >= size), f"{seconds}s"
    )
