"""The figures of an `Account` in words. What is not known is `?`, never zero."""

from groundcrew.agents.transcripts.model import Usage
from groundcrew.dispatch.past import Work
from groundcrew.foundation import clock
from groundcrew.foundation.text import count

UNKNOWN = "?"
NONE = "-"


def moment(stamp: str) -> str:
    return clock.local(clock.epoch(stamp))


def duration(seconds: float | None) -> str:
    if seconds is None:
        return NONE
    hours, minutes = divmod(int(seconds) // 60, 60)
    return f"{hours}h{minutes:02}m" if hours else f"{minutes}m" if minutes else f"{int(seconds)}s"


def tokens(usage: Usage | None) -> str:
    if usage is None:
        return UNKNOWN
    number = usage.tokens.total
    for unit, size in (("G", 10**9), ("M", 10**6)):
        if number >= size:
            return f"{number / size:.1f}{unit}"
    return f"{number // 1000}k" if number >= 10_000 else f"{number:,}"


def cost(usage: Usage | None) -> str:
    return UNKNOWN if usage is None or usage.cost_usd is None else dollars(usage.cost_usd)


def dollars(amount: float) -> str:
    return "<$0.01" if 0 < amount < 0.005 else f"${amount:,.2f}"


def usage_in_full(usage: Usage | None) -> str:
    if usage is None:
        return "unknown"
    used = usage.tokens
    kinds = {"in": used.input, "out": used.output}
    kinds |= {"read from a cache": used.cache_read, "written to a cache": used.cache_write}
    parts = ", ".join(f"{number:,} {kind}" for kind, number in kinds.items() if number)
    return f"{used.total:,} ({parts})" + ("" if usage.cost_usd is None else f", {cost(usage)}")


def diff_size(work: list[Work]) -> str:
    if any(it.unknown for it in work):
        return UNKNOWN
    if not (changed := sum(it.files or 0 for it in work)):
        return "none" if work else NONE
    added, removed = sum(it.added or 0 for it in work), sum(it.removed or 0 for it in work)
    return f"+{added} -{removed}" if added or removed else count(changed, "file")
