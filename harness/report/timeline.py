"""What happened in a world, from all four channels, in order. Reads files and starts nothing.

Files are read as they are, not through the observers: a line that breaks the contract is just
what the reader of a report wants to see. Environments are left out, since they may hold secrets.
"""

import json
import shlex
from collections.abc import Iterator
from datetime import datetime

from ..crew.agents import result_of
from ..crew.world import CrewWorld
from ..world.commands import Result
from ..world.files import Json, json_lines, whole_lines
from ..world.output import ESCAPE_SEQUENCE
from ..world.world import World
from .results import Channel, Event

MOST_EVENTS = 400
MOST_CHARACTERS = 4000
LONGEST_TITLE = 200
HEADLINE = ("event", "taskId", "repo", "skipReason")


def clipped(text: str, limit: int = MOST_CHARACTERS) -> str:
    """Plain text of a bounded size: the start and the end of a long one."""
    if len(text) > limit:
        text = f"{text[: limit // 2]} [… {len(text) - limit:,} more …] {text[-limit // 2 :]}"
    return ESCAPE_SEQUENCE.sub("", text).encode(errors="replace").decode().rstrip()


def timeline(world: World) -> list[Event]:
    events = [_command("crew", shlex.join(each.argv), each) for each in world.commands.history]
    if isinstance(world, CrewWorld):
        events += [*_source_calls(world), *_agent_actions(world)]
        events += _log_lines(world, since=min((event.at for event in events), default=0))
    events.sort(key=lambda event: event.at)
    if len(events) > MOST_EVENTS:
        half = MOST_EVENTS // 2
        gap = f"… {len(events) - MOST_EVENTS:,} events left out …"
        events[half:-half] = [Event(events[half].at, "log", gap)]
    for event in events:
        event.title, event.detail = clipped(event.title, LONGEST_TITLE), clipped(event.detail)
        event.at, event.seconds = round(event.at, 4), round(event.seconds, 4)
    return events


def _command(channel: Channel, title: str, result: Result, detail: str = "") -> Event:
    return Event(
        result.started,
        channel,
        title,
        seconds=(result.finished or result.started) - result.started,
        result="still running" if result.exit_code is None else f"exit {result.exit_code}",
        trouble=bool(result.exit_code),
        detail=detail + result.output,
    )


def _source_calls(world: CrewWorld) -> Iterator[Event]:
    for name, source in world.sources.items():
        for call in json_lines(source.journal.path):
            request, answer = call["stdin"], call["answer"] or {}
            yield Event(
                call["timestamp"],
                "source",
                " ".join([name, call["command"], *_subject(request)]),
                seconds=call["finished"] - call["timestamp"],
                result=answer.get("data", {}).get("result", "ok") if answer.get("ok") else "failed",
                trouble=not answer.get("ok"),
                detail=f"asked     {_shown(request)}\nanswered  {_shown(call['answer'])}",
            )


def _subject(request: object) -> list[str]:
    match request:
        case {"id": str(task), "event": {"type": str(kind)}}:
            return [task, kind]
        case {"id": str(task)}:
            return [task]
    return []


def _shown(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)


def _agent_actions(world: CrewWorld) -> Iterator[Event]:
    for launch in world.agents.launches():
        yield Event(
            launch.timestamp,
            "agent",
            f"{launch.slug} starts" + (f", launch {launch.number}" if launch.number > 1 else ""),
            detail="\n".join(launch.argv[1:]),
        )
        for action in launch.actions:
            result = result_of(action)
            title = f"{launch.slug} {action['name']}"
            yield _command("agent", title, result, f"$ {shlex.join(result.argv)}\n")


def _log_lines(world: CrewWorld, since: float) -> Iterator[Event]:
    at = since
    for raw in whole_lines(world.places.log):
        text = raw.decode(errors="replace")
        try:
            line: Json = json.loads(text)
            at = datetime.fromisoformat(line["ts"]).timestamp()
            title = " ".join(str(line[key]) for key in HEADLINE if key in line)
            level = str(line["level"])
        except (ValueError, KeyError, TypeError):
            yield Event(at, "log", text, result="malformed", trouble=True, detail=text)
        else:
            trouble = level in ("warn", "error")
            yield Event(at, "log", title, result=level, trouble=trouble, detail=text)
