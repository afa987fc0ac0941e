"""`crew pause`: ends a run's session and keeps everything else."""

from groundcrew.config.model import Config
from groundcrew.dispatch import checking, reconcile
from groundcrew.dispatch.lookup import holding
from groundcrew.dispatch.workspaces import hand_in, workspace_of
from groundcrew.foundation import wake_up
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.run import ledger, store
from groundcrew.run.condition import condition as condition_of
from groundcrew.run.limits import Reached
from groundcrew.run.record import Record
from groundcrew.session import lineage, presence
from groundcrew.session.presence import Session
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace import room

SHUT_DOWN = "its worker was stopped, and resumes it at its next start"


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
            case "paused" if record.launch_owed or record.shut_down:  # or a tick would launch it
                record.launch_owed = record.shut_down = False
                record.note("paused", reason)
                store.save(record)
            case "paused":
                pass
        stop_agent(config, record, session)
    wake_up.send()


def pause_at_limit(config: Config, measured: Record, reached: Reached) -> Record | None:
    """None if the launch that was measured is over by now."""
    with (
        holding(measured) as record,
        room.to_work_on(workspace_of(config, record), record.all_repos),
    ):
        condition, session = reconcile.settle_for_command(config, record)
        if condition != "running" or record.launched_at != measured.launched_at:
            return None
        record.pause(reached.reason)
        record.at_limit = reached.reason
        record.limits_reached = record.limits_reached | {reached.kind: reached.used}
        store.save(record)
        message = f"{record.task_id} is paused, since {reached.reason}"
        Log("run").warn("limit_reached", message, **record.log_fields, limit=reached.kind)
        stop_agent(config, record, session)
        if reached.kind == "memory":  # unconfined, a build may have detached itself from the agent
            lineage.end(record.slug)
    wake_up.send()
    return record


def pause_for_shutdown(config: Config, found: Record) -> bool:
    """False if its agent was not at work, and so is not to be brought back."""
    with holding(found) as record, room.to_work_on(workspace_of(config, record), record.all_repos):
        sessions = presence.sessions()
        if reconcile.settle(config, Backlog(config), record, sessions) == "clear":
            return False
        session = sessions.get(record.slug)
        if condition_of(record, ledger.load(record.task_id), session) != "running":
            return False
        record.pause(SHUT_DOWN)
        record.shut_down = True
        store.save(record)
        Log("run").info("run_paused", **record.log_fields, reason=SHUT_DOWN)
        stop_agent(config, record, session)
    return True


def stop_agent(config: Config, record: Record, session: Session | None) -> None:
    presence.close(session)
    checking.stop(config, record)
    hand_in(config, workspace_of(config, record), record.all_repos)
