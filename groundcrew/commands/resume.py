"""`crew resume`: reopens a paused or dead run, or follows up on a completed one."""

from typing import TYPE_CHECKING

from groundcrew.config.model import Config
from groundcrew.dispatch import reconcile, resuming
from groundcrew.dispatch.lookup import holding
from groundcrew.foundation.errors import CrewError
from groundcrew.run import health
from groundcrew.run.record import Record
from groundcrew.sandbox.runners import runner

if TYPE_CHECKING:
    from groundcrew.commands.message import Receipt


def resume(config: Config, found: Record, *, fresh: bool, message: str | None) -> "Receipt | None":
    """Gives a receipt if the agent was alive, and only had to be told the message."""
    runner.require()
    with holding(found) as record:
        condition, session = reconcile.settle_for_command(config, record)
        task_id = record.task_id
        match condition:
            case "running" if message and not fresh:
                from groundcrew.commands.message import send_message

                return send_message(config, record, message)
            case "running" | "provisioning" | "unknown" | "ending":
                raise CrewError(
                    f"{task_id} is already running. `crew attach {task_id}` shows it, and "
                    "--message talks to it. For a new conversation, pause it first."
                )
            case "dead" | "paused" | "complete":
                pass
        resuming.relaunch(config, record, session, fresh=fresh, message=message)
    health.forgive(record.agent_profile)
    return None
