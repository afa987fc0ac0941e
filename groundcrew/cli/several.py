"""For the commands that take several tasks."""

from collections.abc import Callable, Iterable

from groundcrew.cli import console
from groundcrew.dispatch.lookup import find_run
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.run.record import Record


def each(references: Iterable[str], act: Callable[[str], None]) -> int:
    """Goes on past a task that fails, and gives the exit code."""
    status = 0
    for reference in dict.fromkeys(references):
        try:
            act(reference)
        except (CrewError, OSError) as error:
            console.complain(f"crew: {describe(error)}")
            status = error.exit_code if isinstance(error, CrewError) else 1
    return status


def each_run(references: Iterable[str], act: Callable[[Record], None]) -> int:
    """A run that is named in two ways is acted on once."""
    seen: set[str] = set()

    def act_once(reference: str) -> None:
        record = find_run(reference)
        if record.task_id not in seen:
            seen.add(record.task_id)
            act(record)

    return each(references, act_once)
