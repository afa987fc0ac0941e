"""The calls that a source gets"""

from __future__ import annotations

from typing import TYPE_CHECKING

import psutil

from . import then, when

if TYPE_CHECKING:
    from harness.world import World


@when(
    'the source retitles "{task}" as "{title}"',
    example='the source retitles "TASK-1" as "Fix the other page"',
)
def retitle(world: World, task: str, title: str) -> None:
    source, own_id = world.source_of(task)
    source.edit(own_id, {"title": title})


@then('the source got {count:d} "{kind}" event[s]', example='the source got 4 "claimed" events')
def event_count(world: World, count: int, kind: str) -> None:
    """Over all of its tasks, however it answered."""
    journal = world.source().journal
    world.expect.equal(
        f"the number of {kind} events",
        lambda: sum(call["stdin"]["event"]["type"] == kind for call in journal.calls("update")),
        count,
    )


@then(
    "the environment of the source includes:",
    doc="yaml",
    example="the environment of the source includes:\nTRACKER_TOKEN: secret\nOTHER_TOKEN: null",
)
def environment(world: World, docstring: str) -> None:
    """In its latest call."""
    calls = world.expect.eventually("a call to the source", world.source().journal.calls)
    world.expect.includes(
        "the source's environment", lambda: calls[-1]["environment"], world.yaml(docstring)
    )


@then("no process of the source is left", example="no process of the source is left")
def no_process_left(world: World) -> None:
    """It was called, and every process that those calls began has ended."""
    calls = world.expect.eventually("a call to the source", world.source().journal.calls)
    scratch = calls[0]["environment"]["GROUNDCREW_SOURCE_SCRATCH"]
    world.expect.equal(
        "the source's processes",
        lambda: [
            process.pid
            for process in psutil.process_iter(["environ"])
            if (process.info["environ"] or {}).get("GROUNDCREW_SOURCE_SCRATCH") == scratch
        ],
        [],
    )
