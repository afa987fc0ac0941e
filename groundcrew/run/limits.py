"""How far a task may go, and the words for having got there. It measures nothing."""

from typing import Literal

import msgspec

from groundcrew.config.model import LimitSettings
from groundcrew.foundation.text import count, in_bytes
from groundcrew.run.record import Record

Kind = Literal["minutes", "tokens", "memory"]

# Of the machine's memory: the default limit, and as far as resuming raises one.
USUAL_SHARE, LARGEST_SHARE = 0.5, 0.9


class Reached(msgspec.Struct, frozen=True):
    kind: Kind
    used: float  # memory is in bytes

    @property
    def why(self) -> str:
        match self.kind:
            case "minutes":
                return f"it has worked for {self.used:,.1f} minutes (limits.minutes)"
            case "tokens":
                return f"it has used {count(int(self.used), 'token')} (limits.tokens)"
            case "memory":
                held = in_bytes(int(self.used))
                return f"its processes held {held} of memory (limits.memoryMegabytes)"

    @property
    def reason(self) -> str:
        return f"a limit was reached: {self.why}"


def ceiling(record: Record, kind: Kind, limit: float) -> float:
    """A task that a limit has paused may use that much again."""
    return record.limits_reached.get(kind, 0) + limit


def memory_ceiling(record: Record, settings: LimitSettings, machine: int) -> float:
    limit = (settings.memory_megabytes or 0) * 10**6 or machine * USUAL_SHARE
    return min(ceiling(record, "memory", limit), max(limit, machine * LARGEST_SHARE))
