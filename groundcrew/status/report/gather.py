"""Gathers the report, from this machine alone."""

from groundcrew.agents.transcripts import counting
from groundcrew.config.model import Config
from groundcrew.dispatch import past
from groundcrew.foundation import clock
from groundcrew.run import store
from groundcrew.status.gather import accounts
from groundcrew.status.gather.everything import overview
from groundcrew.status.model import Account
from groundcrew.status.report.model import Report
from groundcrew.status.sections import with_few_collisions

# Whatever is held up, such as by a pause or a limit, comes before these.
_LATER = {"failed": 1, "running": 2, "stopped": 3, "delivered": 4}


def report(config: Config, since: float) -> Report:
    # The past is read last, so that a run that is reaped meanwhile is found there.
    now = overview(config, list)
    records = {record.task_id: record for record in store.load_all().records.values()}
    problems = with_few_collisions(now.problems)
    urgency: dict[str, int] = {}
    for problem in problems:
        if len(problem.task_ids) == 1:
            urgency.setdefault(problem.task_ids[0], len(urgency))

    present = [
        (records[run.task_id], run)
        for run in now.runs
        if run.task_id in records
        and (not run.is_complete or run.task_id in urgency or clock.epoch(run.since) >= since)
    ]
    tasks = [accounts.of_present(config, record, run) for record, run in present]
    still_here = {past.file_name(record) for record in records.values()}
    tasks += [
        accounts.of_past(run)
        for run in past.since(since)
        if past.file_name(run.record) not in still_here
        and clock.epoch(run.record.completed_at) >= since
    ]

    def place(task: Account) -> tuple[int, int, float]:
        rank = len(urgency) if task.gone else urgency.get(task.task_id, len(urgency))
        return rank, _LATER.get(task.shown[0], 0), clock.epoch(task.since)

    return Report(
        version=1,
        ts=now.ts,
        since=clock.stamp(since),
        problems=problems,
        tasks=sorted(tasks, key=place),
        usage=counting.total(task.usage for task in tasks if task.usage),
        queued=len(now.queue),
    )
