"""Commands at the same moment"""

from .. import rows, when
from . import CrewWorld


def _arguments(world: CrewWorld, command: str, task: str, number: int) -> list[str]:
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
    world.expect.now(f"a task for {command}", "an empty cell", task or command == "tick")
    if task:
        world.check_task(task)
    return known[command]


@when(
    "these happen at once:",
    columns=("command", "task", "times"),
    choices={"command": ("tick", "start", "pause", "resume", "cleanup", "done", "artifact")},
    example="these happen at once:\n| command | task | times |\n| done | TASK-1 | 2 |",
)
def at_once(world: CrewWorld, datatable: list[list[str]]) -> None:
    """They need not succeed. "The output" is then that of all, and "it" fails if any did."""
    world.expect.now("a row with a command", "none", rows(datatable))
    results = world.crew.run_at_once(
        [
            _arguments(world, row["command"], row.get("task", ""), number)
            for row in rows(datatable)
            for number in range(int(row.get("times", 1)))
        ]
    )
    world.commands.look_at_all(results)
    for result in results:
        world.expect.now("exit code 0 or 1", str(result), result.exit_code in (0, 1))
