"""The account of a run, whether it still has a record or is past."""

import time

from groundcrew.config.model import Config
from groundcrew.dispatch.past import PastRun, Work
from groundcrew.dispatch.usage import usage_of
from groundcrew.run.record import Record
from groundcrew.session.folder import SessionFolder
from groundcrew.status.gather.runs import reported
from groundcrew.status.model import Account, Gone, RunView


def of_present(config: Config, record: Record, run: RunView) -> Account:
    exited = SessionFolder(record.slug).exit()
    until = record.launched_at + exited.after_seconds if exited else time.time()
    return Account(
        task_id=run.task_id,
        title=run.title,
        run_id=run.run_id,
        agent_profile=run.agent_profile,
        condition=run.condition,
        outcome=run.outcome,
        reason=run.reason,
        since=run.since,
        activity=run.activity,
        seconds=record.seconds_launched(until),
        work=[Work.of(seen) for seen in run.observed],
        standings=run.standings,
        checks=run.checks,
        checking=run.checking,
        reported=run.reported,
        usage=usage_of(config, record),
    )


def of_past(run: PastRun) -> Account:
    record = run.record
    # One that was restored and never resumed has no outcome of its own.
    outcome = record.outcome or record.restored_outcome or "stopped"
    return Account(
        task_id=record.task_id,
        title=record.title,
        run_id=record.run_id,
        agent_profile=record.agent_profile,
        condition=outcome,
        outcome=outcome,
        reason=record.reason,
        since=record.completed_at,
        seconds=run.seconds,
        work=run.work,
        checks=record.latest_checks,
        reported=reported(record),
        usage=run.usage,
        gone=Gone(how=run.parting, ts=run.ts, saved=run.saved),
    )
