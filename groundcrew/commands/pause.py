"""`crew pause`: ends a run's session and keeps everything else."""

from groundcrew.config.model import Config
from groundcrew.dispatch import checking, reconcile
from groundcrew.dispatch.lookup import holding
from groundcrew.dispatch.workspaces import hand_in, workspace_of
from groundcrew.foundation import wake_up
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.session import presence
from groundcrew.workspace import room


def pause(config: Config, found: Record, reason: str | None) -> None:
    with holding(found) as record, room.to_work_on(workspace_of(config, record), record.all_repos):
        condition, session = reconcile.settle_for_command(config, record)
        match condition:
            case "complete" | "ending":
                raise CrewError(
                    f"{record.task_id} is complete ({record.outcome}), "
                    "so there is nothing to pause."
                )
            case "running" | "dead" | "unknown" | "provisioning":
                # Recorded first: if crew dies next, a tick finds the live agent and adopts it.
                record.pause(reason)
                store.save(record)
                Log("run").info("run_paused", **record.log_fields, reason=reason)
            case "paused":
                pass
        presence.close(session)
        checking.stop(config, record)
        hand_in(config, workspace_of(config, record), record.all_repos)
    wake_up.send()
