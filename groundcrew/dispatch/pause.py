"""`crew pause`: ends a run's session and keeps everything else."""

from groundcrew import bell
from groundcrew.config.model import Config
from groundcrew.dispatch import reconcile
from groundcrew.dispatch.lookup import holding
from groundcrew.errors import CrewError
from groundcrew.log import Log
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.session import presence


def pause(config: Config, found: Record, reason: str | None) -> None:
    with holding(found) as record:
        session = reconcile.settle_for_command(config, record)
        if record.state == "complete":
            raise CrewError(
                f"{record.task_id} is complete ({record.outcome}), so there is nothing to pause."
            )
        if record.state == "running":
            # Recorded first: if crew dies next, a tick finds the live agent and adopts it again.
            record.pause(reason)
            store.save(record)
            Log("run").info("run_paused", **record.log_fields, reason=reason)
        presence.close(session)
    bell.ring()
