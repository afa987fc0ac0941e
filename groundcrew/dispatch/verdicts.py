"""`dispatch.json`: why each task waited at the last poll."""

from collections import defaultdict
from collections.abc import Collection, Mapping

from groundcrew.dispatch.waits import Cause, SkipReason, Wait
from groundcrew.foundation import clock, names
from groundcrew.foundation.files import Stored, Table
from groundcrew.foundation.log import Log
from groundcrew.foundation.text import count

SKIP_EVENT, SUMMARY_EVENT = "task_skipped", "tasks_skipped"
# For each source and reason. A line for every task of a long backlog would rotate the log away.
_MOST_LINES_A_POLL = 100

log = Log("dispatch")


class Verdict(Stored, kw_only=True):
    skip_reason: SkipReason
    detail: str | None = None
    ts: str
    # Where it says more than the skip reason does.
    cause: Cause | None = None
    # When its source last refused its claim, whatever it has waited for since.
    refused_at: str | None = None

    @property
    def wait(self) -> Wait:
        return Wait(self.cause or self.skip_reason, self.detail)


_VERDICTS = Table("dispatch.json", "verdicts", Verdict, durable=False)
load = _VERDICTS.load


def replace_sources(skips: Mapping[str, Wait], *, unheard: Collection[str]) -> None:
    """Write a poll's verdicts. Those of the `unheard` sources stay: nothing newer is known."""
    before = load()
    kept = {task: v for task, v in before.items() if names.split_task_id(task)[0] in unheard}
    _write(before, kept, skips)


def replace_task(task_id: str, skip: Wait | None) -> None:
    before = load()
    if skip or task_id in before:
        kept = {task: verdict for task, verdict in before.items() if task != task_id}
        _write(before, kept, {task_id: skip} if skip else {})


def _write(before: dict[str, Verdict], kept: dict[str, Verdict], skips: Mapping[str, Wait]) -> None:
    now = clock.now()
    news: defaultdict[tuple[str, SkipReason], list[str]] = defaultdict(list)
    for task_id, skip in skips.items():
        reason = skip.reason
        cause = None if skip.cause == reason else skip.cause
        old = before.get(task_id)
        refused_at = skip.refused_at or (old.refused_at if old else None)
        kept[task_id] = Verdict(
            skip_reason=reason, detail=skip.detail, ts=now, cause=cause, refused_at=refused_at
        )
        # Only news is logged, or a long queue would fill the log overnight.
        if old is None or (old.skip_reason, old.detail) != (reason, skip.detail):
            news[names.split_task_id(task_id)[0], reason].append(task_id)
    for (source, reason), task_ids in news.items():
        _log_news(log.about(source=source, skipReason=reason), task_ids, skips)
    _VERDICTS.save(kept)


def _log_news(about: Log, task_ids: list[str], skips: Mapping[str, Wait]) -> None:
    named = task_ids[:_MOST_LINES_A_POLL]
    about.emit_many("info", SKIP_EVENT, ({"msg": skips[it].detail, "taskId": it} for it in named))
    if rest := len(task_ids) - len(named):
        message = f"and {count(rest, 'more task')}; dispatch.json has the reason for each"
        about.info(SUMMARY_EVENT, message, count=rest)
