"""`crew done`: ends a run with the outcome that its agent reports, once a delivery has passed."""

import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress

import msgspec

from groundcrew.commands.in_session import require_unfinished
from groundcrew.config.model import Config
from groundcrew.dispatch import checking
from groundcrew.dispatch.lookup import holding
from groundcrew.dispatch.workspaces import hand_in, workspace_of
from groundcrew.foundation import reserve
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.parallel import Job
from groundcrew.notify import changes
from groundcrew.run import health, ledger, store, writeback
from groundcrew.run.checks import Check, Delivery, Due
from groundcrew.run.ending import Ending
from groundcrew.run.record import Record
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace import delivery, room
from groundcrew.workspace.delivery import Offer
from groundcrew.workspace.observe import Dirty, require_clean

FAILURES_TO_END = 3

_GLANCE_SECONDS = 0.05


class Caller(msgspec.Struct, frozen=True):
    tell: Callable[[str], None]
    # As when an agent's tool call has timed out.
    has_gone: Callable[[], bool]


def finish(
    config: Config, found: Record, ending: Ending, caller: Caller, *, allow_dirty: bool
) -> Record:
    """The run's lock is free while a check goes on."""
    known, has_waited = len(found.checks), False
    while True:
        with _working_on(config, found) as record:
            is_news = record.check_unheard or len(record.checks) > known
            known = len(record.checks)
            if record.check_unheard:
                record.check_unheard = False
                store.save(record)
            if is_news and record.is_complete:
                return _as_the_check_left_it(record)
            # The retry of a `done` that was killed half way finishes what that one began.
            if not record.is_complete and ledger.load(record.task_id).ending_of(record):
                return _complete(config, record, ending)
            require_unfinished(config, record)
            offers = _offers(config, record, ending, allow_dirty=allow_dirty)
            if not (due := _due(record, offers)):
                checking.stop(config, record)
                return _complete(config, record, _with_work(config, ending, record, offers))
            if is_news and _has_just_failed(record, due):
                raise CrewError(_refusal(record))
            if has_waited and not (is_news or checking.is_under_way(record.slug)):
                raise CrewError(_interruption(record))
            _ask_for(config, record, Delivery(ending, allow_dirty, due, str(config.file)), caller)
        while checking.is_under_way(found.slug) and not caller.has_gone():
            time.sleep(_GLANCE_SECONDS)
        if caller.has_gone():
            raise CrewError("nobody is waiting for the check any more.")
        has_waited = True


def take_results(config: Config, asked: Record, results: Sequence[Check]) -> None:
    """For the checker. The run ends if they settle it, whether or not anyone still waits."""
    with _working_on(config, asked) as record:
        wanted = record.delivery
        if wanted is None or record.run_id != asked.run_id:
            return
        record.take_checks(results)
        store.save(record)
        offers = _offers(config, record, wanted.ending, allow_dirty=True)
        due = _due(record, offers)
        if _has_just_failed(record, due):
            record.check_failures += 1
            store.save(record)
            if record.check_failures >= FAILURES_TO_END:
                why = f"refused {FAILURES_TO_END} times; last, {results[-1].summary}"
                _complete(config, record, Ending(outcome="failed", reason="verify", message=why))
        elif not due:
            with suppress(Dirty):  # the agent has gone on editing, and its next `done` is told so
                if not wanted.allow_dirty:
                    require_clean(workspace_of(config, record), record.all_repos)
                _complete(config, record, _with_work(config, wanted.ending, record, offers))


@contextmanager
def _working_on(config: Config, found: Record) -> Iterator[Record]:
    with holding(found) as record, room.to_work_on(workspace_of(config, record), record.all_repos):
        yield record


def _offers(config: Config, record: Record, ending: Ending, *, allow_dirty: bool) -> list[Offer]:
    workspace = workspace_of(config, record)
    hand_in(config, workspace, record.all_repos)
    offered = record.repos if ending.outcome == "delivered" else []
    offers = Job(lambda: delivery.offers(workspace, offered, config.settings))
    try:
        if not allow_dirty:
            require_clean(workspace, record.all_repos)
    except Dirty as dirty:
        raise CrewError(f"{dirty}\nCommit the changes, or add --allow-dirty.") from None
    return offers.result()


def _due(record: Record, offers: Sequence[Offer]) -> list[Due]:
    passed = [check.subject for check in record.checks if check.passed]
    wanted = (Due(offer.repo, offer.commit, offer.verify) for offer in offers if offer.verify)
    return [due for due in wanted if due not in passed]


def _has_just_failed(record: Record, due: Sequence[Due]) -> bool:
    """A failure says nothing once the agent has committed something else."""
    return any(not last.passed and last.subject in due for last in record.checks[-1:])


def _with_work(config: Config, ending: Ending, record: Record, offers: Sequence[Offer]) -> Ending:
    if ending.outcome != "delivered" or not record.repos:
        return ending
    commits = {offer.repo: offer.commit for offer in offers if offer.is_work}
    defaults = {it.repo: it.default for it in offers if it.is_work and it.default}
    for repo in defaults.keys() & record.defaults.keys() & record.earlier_commits.keys():
        clone = delivery.clone_of(workspace_of(config, record), repo)
        # The default branch may have an earlier delivery by now, which is still this task's work.
        fork = clone.attempt("merge-base", commits[repo], defaults[repo]).stdout.decode().strip()
        if fork and clone.contains(record.earlier_commits[repo], fork):
            defaults[repo] = record.defaults[repo]
    return msgspec.structs.replace(ending, commits=commits, defaults=defaults)


def _ask_for(config: Config, record: Record, wanted: Delivery, caller: Caller) -> None:
    """Joins the check that is under way, unless that is of other commits."""
    from groundcrew.commands import checker

    is_same = record.delivery is not None and record.delivery.due == wanted.due
    joins = is_same and checking.is_under_way(record.slug)
    record.delivery = wanted
    store.save(record)
    if not joins:
        checking.stop(config, record)
        checker.start(record)
    for due in wanted.due:
        caller.tell(f"Checking {due.repo} at {due.commit[:7]}: {due.command}")
    caller.tell("If this call times out, the check goes on: run the same `crew done` again.")


def _complete(config: Config, record: Record, ending: Ending) -> Record:
    if config.settings.forges and record.following is None and ending.outcome == "delivered":
        from groundcrew.dispatch.pull_requests.enlisting import enlist

        enlist(config, record)  # it was launched before there were any
        store.save(record)
    writeback.complete(record, ending, Backlog(config).update)
    with reserve.drawing_on():
        health.note_success(record.agent_profile, record.launched_at)
        changes.announce(config, record)
    return record


def _as_the_check_left_it(record: Record) -> Record:
    if record.reason == "verify":
        raise CrewError(_refusal(record))
    return record


def _refusal(record: Record) -> str:
    last, left = record.checks[-1], FAILURES_TO_END - record.check_failures
    lines = [f"not delivered: {last.summary}", *last.last_lines]
    if last.output_file:
        lines.append(f"Its whole output is in {last.output_file}")
    if record.is_complete:
        lines.append(f"That was failure {FAILURES_TO_END}, so {record.task_id} has ended failed.")
    else:
        lines.append(
            "It ran in a new checkout of that commit, without your uncommitted or ignored files. "
            f"Fix it, commit, and run `crew done` again; after {left} more, the task ends failed."
        )
    return "\n".join(lines)


def _interruption(record: Record) -> str:
    why = checking.why_unfinished(record.slug)
    return f"not delivered, since the check did not finish: {why}\nRun `crew done` again."
