"""Awkward input and awkward hosts"""

from __future__ import annotations

import codecs
import json
from datetime import datetime, timedelta
from typing import TYPE_CHECKING

from . import given, when

if TYPE_CHECKING:
    from harness.world import World


@given('a text "{name}" of {size:d} KB', example='a text "long" of 60 KB')
def long_text(world: World, name: str, size: int) -> None:
    """Numbered words on one line, which later steps write as `${<name>}`."""
    world.names[name] = " ".join(f"word{number:05}" for number in range(size * 100))


@given(
    '"{path}" is saved with a byte-order mark and CRLF',
    example='"~/todo.txt" is saved with a byte-order mark and CRLF',
)
def saved_on_windows(world: World, path: str) -> None:
    file = world.path(path)
    file.write_bytes(codecs.BOM_UTF8 + file.read_bytes().replace(b"\n", b"\r\n"))


@given(
    "crew can write no file larger than {size:d} KB",
    example="crew can write no file larger than 100 KB",
)
def little_room(world: World, size: int) -> None:
    """A write past that fails part way, as on a disk that is nearly full."""
    world.crew.command[:0] = ["sh", "-c", f'ulimit -f {size * 2} && exec "$@"', "sh"]


@given(
    "the folder that I am in has been removed", example="the folder that I am in has been removed"
)
def folder_removed(world: World) -> None:
    """As a workspace is, under the shell of someone who was reviewing it."""
    world.crew.command[:0] = ["sh", "-c", 'cd "$(mktemp -d)" && rmdir "$PWD" && exec "$@"', "sh"]


@when(
    'the events of "{task}" are {minutes:d} minute[s] older',
    example='the events of "TASK-1" are 2 minutes older',
)
def age_record(world: World, task: str, minutes: int) -> None:
    """Stands in for waiting that long."""
    record = world.expect.present(f"a record of {task}", lambda: world.state.record(task))
    for event in record["events"]:
        event["ts"] = f"{datetime.fromisoformat(event['ts']) - timedelta(minutes=minutes):%FT%T}Z"
    world.places.record(task).write_text(json.dumps(record))
