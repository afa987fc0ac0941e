"""What happened in a world, in order.

Environments are left out, since they may hold secrets that nobody has named.
"""

from collections.abc import Iterable

from ..world.commands import Result
from ..world.escapes import ESCAPE_SEQUENCE
from ..world.world import World
from .results import Event

MOST_EVENTS = 400
MOST_CHARACTERS = 4000
LONGEST_TITLE = 200


def clipped(text: str, limit: int = MOST_CHARACTERS) -> str:
    """Plain text of a bounded size: the start and the end of a long one."""
    if len(text) > limit:
        text = f"{text[: limit // 2]} [… {len(text) - limit:,} more …] {text[-limit // 2 :]}"
    return ESCAPE_SEQUENCE.sub("", text).encode(errors="replace").decode().rstrip()


def commands(world: World) -> list[Event]:
    def channel(result: Result) -> str:
        return result.argv[0] if result.argv[0] in world.programs else "command"

    return [command(channel(each), each.command, each) for each in world.commands.history]


def timeline(unsorted: Iterable[Event]) -> list[Event]:
    events = sorted(unsorted, key=lambda event: event.at)
    if len(events) > MOST_EVENTS:
        half = MOST_EVENTS // 2
        gap = f"… {len(events) - MOST_EVENTS:,} events left out …"
        events[half:-half] = [Event(events[half].at, "log", gap)]
    for event in events:
        event.title, event.detail = clipped(event.title, LONGEST_TITLE), clipped(event.detail)
        event.at, event.seconds = round(event.at, 4), round(event.seconds, 4)
    return events


def command(channel: str, title: str, result: Result, detail: str = "") -> Event:
    return Event(
        result.started,
        channel,
        title,
        seconds=(result.finished or result.started) - result.started,
        result="still running" if result.exit_code is None else f"exit {result.exit_code}",
        trouble=bool(result.exit_code),
        detail=detail + result.output,
    )
