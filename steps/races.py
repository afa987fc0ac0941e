"""Commands at the same moment"""

from __future__ import annotations

from itertools import pairwise
from typing import TYPE_CHECKING

from . import rows, then, when

if TYPE_CHECKING:
    from harness.world import World


def _arguments(world: World, command: str, task: str, number: int) -> list[str]:
    operations = world.operations
    known: dict[str, list[str]] = {
        "tick": operations.tick(),
        "start": operations.start(task),
        "pause": operations.pause(task),
        "resume": operations.resume(task),
        "cleanup": operations.cleanup(task),
        "done": operations.done(task=task),
        "artifact": operations.artifact_add(f"artifact-{number}", kind="file", task=task),
    }
    world.expect.now(f"a command among {', '.join(known)}", command, command in known)
    return known[command]


@when(
    "these happen at once:",
    columns=("command", "task", "times"),
    example="these happen at once:\n| command | task | times |\n| done | TASK-1 | 2 |",
)
def at_once(world: World, datatable: list[list[str]]) -> None:
    """Any of tick, start, pause, resume, cleanup, done and artifact. They need not succeed."""
    results = world.crew.run_at_once(
        [
            _arguments(world, row["command"], row.get("task", ""), number)
            for row in rows(datatable)
            for number in range(int(row.get("times", 1)))
        ]
    )
    for result in results:
        world.expect.now("exit code 0 or 1", str(result), result.exit_code in (0, 1))


@then(
    "{count:d} of the last {total:d} commands succeeded",
    example="1 of the last 3 commands succeeded",
)
def successes(world: World, count: int, total: int) -> None:
    last = world.crew.history[-total:]
    succeeded = sum(result.exit_code == 0 for result in last)
    world.expect.now(f"{count} to succeed", "\n".join(map(str, last)), succeeded == count)


@then(
    "the source never had two updates at once", example="the source never had two updates at once"
)
def updates_took_turns(world: World) -> None:
    """And it had two or more."""
    spans = sorted((c["timestamp"], c["finished"]) for c in world.source().journal.calls("update"))
    apart = all(earlier[1] <= later[0] for earlier, later in pairwise(spans))
    world.expect.now("updates one after another", spans, len(spans) > 1 and apart)
