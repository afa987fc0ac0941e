"""Resumes the runs that a reboot ended, as slots allow and ahead of any new task."""

from groundcrew.agents import prompts
from groundcrew.config.model import Config
from groundcrew.dispatch import provisioning, reopening, tenure
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.log import Log
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.run.snapshot import take_snapshot
from groundcrew.session import presence
from groundcrew.session.presence import Session
from groundcrew.sources.backlog import Backlog

log = Log("dispatch")


def resume_all(config: Config) -> int:
    """Says how many it resumed."""
    resumed = 0
    with Lock("admission"):
        now = take_snapshot()
        free = config.settings.orchestrator.maximum_in_progress - now.slots_taken
        for record in now.ended_by_reboot:
            if resumed >= free:
                break
            lock = store.lock(record.slug)
            try:
                if lock.acquire(wait=False) and store.load(record.slug) == record:
                    resumed += _resume(config, record, now.sessions.get(record.slug))
            finally:
                lock.release()
    return resumed


def _resume(config: Config, record: Record, session: Session | None) -> bool:
    """One that cannot be resumed is left to a person, so that it keeps no slot from others."""
    task_id = record.task_id
    try:
        tenure.require(Backlog(config), record, unattended=True)
    except tenure.NotConfirmed:
        return False
    log.info("reboot_resume", f"{task_id}: resuming it after a reboot", **record.log_fields)
    try:
        reopening.take_workspace(config, record)
        reopening.require_agent(config, record.agent_profile, fresh=False, message=record.feedback)
        presence.close(session)
        provisioning.start_agent(config, record, reopen=True, cue=prompts.AFTER_REBOOT)
    except (OSError, CrewError) as error:
        message = f"{task_id} was not resumed after the reboot: {describe(error)}"
        log.warn("reboot_resume_failed", message, **record.log_fields)
        if record.shut_down:  # a run that is merely paused would be brought to nobody's notice
            record.at_limit = f"it could not be resumed when its worker started: {describe(error)}"
        record.boot, record.shut_down = None, False
        record.note("not_resumed", describe(error))
        store.save(record)
        return False
    return True
