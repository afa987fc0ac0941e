"""What the terminal's report and the Markdown both say."""

from collections import Counter

from groundcrew.foundation.text import count
from groundcrew.status import figures
from groundcrew.status.model import Account
from groundcrew.status.parts import is_stale
from groundcrew.status.report.model import Report

COLUMNS = ("outcome", "check", "diff", "time", "tokens", "cost")


def cells(task: Account) -> tuple[str, ...]:
    return (
        task.shown[0],
        _check(task),
        figures.diff_size(task.work),
        figures.duration(task.seconds),
        figures.tokens(task.usage),
        figures.cost(task.usage),
    )


def _check(task: Account) -> str:
    if task.checking:
        return "running"
    if not task.checks:
        return figures.NONE
    if not all(check.passed for check in task.checks):
        return "failed"
    return "stale" if any(is_stale(check, task) for check in task.checks) else "passed"


def headline(report: Report) -> str:
    conditions = Counter(task.shown[0] for task in report.tasks)
    parts = [f"{number:,} {condition}" for condition, number in conditions.most_common()]
    queued = f"; {report.queued:,} queued at the last poll" if report.queued else ""
    return f"Since {figures.moment(report.since)}: {', '.join(parts) or 'no task has run'}{queued}"


def totals(report: Report) -> str:
    seconds = sum(task.seconds or 0 for task in report.tasks)
    parts = [f"{figures.duration(seconds)} of agents' time"]
    launched = [task for task in report.tasks if task.seconds is not None]
    counted = [task.usage for task in launched if task.usage]
    costs = [usage.cost_usd for usage in counted if usage.cost_usd is not None]

    def share(known: int) -> str:
        return "" if known == len(launched) else f" for {known:,} of {count(len(launched), 'task')}"

    if report.usage:
        parts.append(f"{report.usage.tokens.total:,} tokens{share(len(counted))}")
    else:
        parts.append("tokens unknown")
    if costs:
        parts.append(f"{figures.dollars(sum(costs))}{share(len(costs))}")
    return f"In all: {', '.join(parts)}."
