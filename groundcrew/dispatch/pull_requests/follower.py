"""One tick's work on pull requests: `look`, then `act` before new tasks start, then `publish`.

A fault costs its own task, and never the tick.
"""

import time
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager

from groundcrew.config.model import Config
from groundcrew.dispatch.pull_requests import concerns, looking, notes, outlook, turns
from groundcrew.dispatch.pull_requests.decide import asking
from groundcrew.dispatch.pull_requests.forges import Forges
from groundcrew.dispatch.pull_requests.outlook import Outlook
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.log import Log
from groundcrew.foundation.parallel import map_parallel
from groundcrew.notify import notices
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot, take_snapshot
from groundcrew.session.keyboard import within
from groundcrew.sources.backlog import Backlog

# `crew done` wakes the watcher just before it gives up the run's lock.
_PATIENCE_SECONDS = 2
_SOON_SECONDS = 3
_MAX_DOUBLINGS = 10

log = Log("dispatch")


class Follower:
    def __init__(self, config: Config, backlog: Backlog) -> None:
        self.reopened = 0
        self.slots_kept = 0  # for follow-ups that begin in a moment
        # The slugs of those that are merged, into whatever branch, and so are not to be rebased.
        self.merged: list[str] = []
        # In how many seconds there is more to do, whatever the poll interval.
        self.again_in = float("inf")
        self._config, self._backlog = config, backlog

    def look(self, now: Snapshot) -> None:
        with _never_failing(), notes.editing() as known:
            for slug in [slug for slug in known.tasks if not store.path(slug).exists()]:
                del known.tasks[slug]
            looking.look(self._config, outlook.followed(now), known)

    def act(self, now: Snapshot, ending: Collection[str]) -> bool:
        """Says whether `now` is out of date."""
        is_stale = False
        with _never_failing(), notes.editing() as known:
            forges = Forges(self._config, known)
            for task in outlook.of(self._config, outlook.followed(now, ending), known, now):
                if task.decision.is_merged_anywhere:
                    self.merged.append(task.record.slug)
                with _never_failing():
                    if task.decision.merged:
                        is_stale = True
                        self._finish(task)
                    elif task.withdraws:
                        is_stale = True
                        self._withdraw(task.record)
                    elif task.follows_up and not task.wait:
                        is_stale = True
                        self._follow_up(task, forges)
                    self._keep_track(task)
        return is_stale

    def publish(self, now: Snapshot) -> bool:
        """Says whether `now` is out of date."""
        due = []
        with _never_failing(), notes.editing() as known:
            forges = Forges(self._config, known)
            tasks = outlook.of(self._config, outlook.followed(now), known, now)
            due = [task for task in tasks if task.decision.publish]
            chained = [task for task in due if task.record.bases]
            alone = [task for task in due if not task.record.bases]
            map_parallel(lambda it: self._publish(it, forges), alone)
            for task in sorted(chained, key=lambda it: it.record.events[0].ts):  # parents first
                self._publish(task, forges)
        return bool(due)

    def _finish(self, task: Outlook) -> None:
        from groundcrew.dispatch.finishing import finish_merged

        record = task.record
        with self._holding(record) as is_ours:
            if not is_ours:
                return
            for late in concerns.of_late_work(record, task.decision):
                log.warn("merged_early", f"{record.task_id}: {late.message}", **record.log_fields)
                record.note("pull_request", late.message)
                self._notify(record, [late])
            cleanup = finish_merged(self._config, self._backlog, record, task.decision.merged or {})
            self._come_back_in(_SOON_SECONDS)  # to push the tasks that this tick rebases
            fate = f"its workspace stays: {cleanup.refusal}" if cleanup.refusal else "was reaped"
            log.info("pull_merged", f"{record.task_id} is merged, and {fate}", **record.log_fields)

    def _withdraw(self, record: Record) -> None:
        from groundcrew.dispatch import reclaim

        with self._holding(record) as is_ours:
            if is_ours:
                reclaim.withdraw(self._backlog, record, "its pull request has ended")
                self._come_back_in(_SOON_SECONDS)

    def _follow_up(self, task: Outlook, forges: Forges) -> None:
        from groundcrew.dispatch.pull_requests import follow_ups

        config, backlog, record, decision = self._config, self._backlog, task.record, task.decision
        task.notes.hindrance = None
        try:
            told = follow_ups.compose(config, forges, record, decision) if decision.tell else None
            with Lock("admission"), self._holding(record) as is_ours:
                now = take_snapshot()
                if is_ours and not turns.waits(config, [record], now)[record.slug]:
                    later = record
                    if told:
                        later = follow_ups.reopened(config, backlog, record, decision, told)
                    follow_ups.launch(config, backlog, later, record, now.sessions.get(record.slug))
                    self.reopened += 1
        except (CrewError, OSError) as error:
            task.notes.hindrance = why = describe(error)
            message = f"{record.task_id} was not reopened: {why}"
            log.warn("follow_up_failed", message, **record.log_fields)

    def _keep_track(self, task: Outlook) -> None:
        record, decision = task.record, task.decision
        is_asked = task.notes.asked is not None and task.notes.asked.run_id == record.run_id
        if decision.held and not is_asked:
            task.notes.asked = asking(record, task.notes, decision)
            log.warn("rounds_used_up", f"{record.task_id} needs you", **record.log_fields)
        self._notify(record, concerns.of(record, task.notes, decision))
        if decision.settles_at:
            self._come_back_in(decision.settles_at - time.time())
        if task.wait == turns.LAST_WORDS:
            self.slots_kept += 1
            self._come_back_in(_SOON_SECONDS)

    def _publish(self, task: Outlook, forges: Forges) -> None:
        from groundcrew.dispatch import tenure
        from groundcrew.dispatch.pull_requests.publishing import Publisher

        record, send = task.record, self._backlog.update
        with _never_failing(), self._holding(record) as is_ours:
            for repo in task.decision.publish if is_ours else ():
                found = task.notes.of(repo)
                before = found.divergence
                try:
                    tenure.require_to_push(self._backlog, record)
                    Publisher(self._config, forges, send, record, repo).publish(found)
                except (CrewError, OSError) as error:
                    found.fault, found.attempts = describe(error), found.attempts + 1
                    message = f"{record.task_id}: {repo} is not published yet: {found.fault}"
                    log.warn("publish_failed", message, **record.log_fields, repo=repo)
                    self._come_back_in(_SOON_SECONDS * 2 ** min(found.attempts - 1, _MAX_DOUBLINGS))
                else:
                    if found.checking is not None:  # its end wakes the watcher
                        continue
                    found.fault, found.attempts = None, 0
                    # For a first look, or for what has waited behind the push.
                    if not found.unserved and not (before and before == found.divergence):
                        self._come_back_in(_SOON_SECONDS)

    def _notify(self, record: Record, raised: Iterable[concerns.Concern]) -> None:
        for concern in raised if self._config.settings.notify else ():
            if concern.occasion:
                occasion = notices.of_pull_request(record, concern.occasion, concern.message)
                notices.Box(self._config).put(occasion)

    @contextmanager
    def _holding(self, record: Record) -> Iterator[bool]:
        """Whether the run is locked, and is still as it was when the decision was made."""
        lock = store.lock(record.slug)
        try:
            is_locked = within(_PATIENCE_SECONDS, lambda: lock.acquire(wait=False))
            is_ours = is_locked and store.load(record.slug) == record
            if not is_ours:
                self._come_back_in(_SOON_SECONDS)
            yield is_ours
        finally:
            lock.release()

    def _come_back_in(self, seconds: float) -> None:
        self.again_in = min(self.again_in, max(seconds, 0))


def foresee(config: Config, now: Snapshot, ending: Collection[str]) -> list[Outlook]:
    """Asks the forges, and keeps nothing of their answers."""
    known, records = notes.load(), outlook.followed(now, ending)
    looking.look(config, records, known)
    return outlook.of(config, records, known, now)


@contextmanager
def _never_failing() -> Iterator[None]:
    try:
        yield
    except Exception as error:  # new tasks must start, whatever it is
        log.warn("following_failed", f"cannot follow pull requests: {describe(error)}")
