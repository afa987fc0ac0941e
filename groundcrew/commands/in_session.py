"""What the commands of an agent share: they take only a run that is still open."""

from collections.abc import Iterator
from contextlib import contextmanager

from groundcrew.config.model import Config
from groundcrew.dispatch.lookup import holding
from groundcrew.foundation.errors import CrewError
from groundcrew.run import ledger
from groundcrew.run.condition import condition
from groundcrew.run.record import Record


@contextmanager
def unfinished(config: Config, found: Record) -> Iterator[Record]:
    with holding(found) as record:
        require_unfinished(config, record)
        yield record


def require_unfinished(config: Config, record: Record) -> None:
    task_id = record.task_id
    match condition(record, ledger.load(task_id), "unknown"):
        case "provisioning" | "ending":  # the crew that last held this run died part way
            from groundcrew.dispatch import reconcile

            reconcile.settle_for_command(config, record)
        case "running" | "dead" | "unknown" | "paused" | "complete":
            pass
    if record.is_complete:
        raise CrewError(
            f"{task_id} is already complete ({record.outcome}), and takes no more reports. "
            f"`crew resume {task_id} --message TEXT` reopens it."
        )
    if record.unclaimed:
        raise CrewError(f"{task_id} was restored and is not claimed. Run `crew resume {task_id}`.")
