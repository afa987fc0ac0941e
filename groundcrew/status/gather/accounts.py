"""The account of a run, whether it still has a record or is past."""

import time

from groundcrew.config.model import Config
from groundcrew.dispatch.past import PastRun, Work
from groundcrew.dispatch.usage import usage_of
from groundcrew.run.record import Record
from groundcrew.session.folder import SessionFolder
from groundcrew.status.gather.runs import reported
from groundcrew.status.model import Account, Gone, PullView, RunView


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
        pull_requests=run.pull_requests,
        follow_up=run.follow_up,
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
        pull_requests=_pull_requests_of(record),
        reported=reported(record),
        usage=run.usage,
        gone=Gone(how=run.parting, ts=run.ts, saved=run.saved),
    )


def _pull_requests_of(gone: Record) -> list[PullView]:
    """Nobody has looked at them since."""
    published = gone.following.published if gone.following else {}
    return [
        PullView(
            repo=repo,
            state="merged" if repo in (gone.merged or ()) else "unknown",
            forge=it.forge,
            number=it.number,
            url=it.url,
        )
        for repo, it in published.items()
        if it.url
    ]
