"""Which run a command is about, and holding it while the command works."""

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from groundcrew.config import locate
from groundcrew.foundation import names
from groundcrew.foundation.errors import CrewError, NoTaskContext
from groundcrew.foundation.log import Log
from groundcrew.run import hook_notes, store
from groundcrew.run.record import Record

_PATIENCE_SECONDS = 2


class NoSuchRun(CrewError):
    pass


def find_run(reference: str) -> Record:
    record = store.load(names.slug_of(reference)[: names.MAX_SLUG_LENGTH])
    if record and record.task_id == reference:
        return record

    from groundcrew.dispatch import verdicts

    runs = store.load_all()
    records = {record.task_id: record for record in runs.records.values()}
    # Queued tasks are candidates too, so that a queued `t-1` is never taken for a running `T-1`.
    task_id = names.match_task(reference, {*records, *verdicts.load()})
    if task_id in records:
        return records[task_id]
    ending = f"-{names.slug_of(task_id or reference)}.json"
    if damaged := [name for name in runs.unrecognized if f"-{name}".endswith(ending)]:
        raise NoSuchRun(_unreadable(store.folder() / damaged[0]))
    if task_id:
        raise NoSuchRun(f"{task_id} has no run and no workspace. `crew start {task_id}` starts it.")
    raise NoSuchRun(f'no run matches "{reference}".{names.suggest_tasks(reference, records)}')


def current_run(reference: str | None) -> Record:
    """The task of an in-session command: the one named, else the workspace's that it runs in."""
    if reference:
        return find_run(reference)
    named = os.environ.get("GROUNDCREW_WORKSPACE")
    try:
        here = Path(named or "").absolute()
    except FileNotFoundError:  # the current folder has been removed
        raise NoTaskContext from None
    # An agent can write its marker, so the folder, not the marker's text, says whose it is.
    for folder in (here, *here.parents):
        record = store.load(folder.name)
        if record and os.path.realpath(record.workspace_directory) == os.path.realpath(folder):
            return record
    if workspace := locate.enclosing_workspace(here):
        if os.path.lexists(file := store.path(workspace.name)):
            raise NoSuchRun(_unreadable(file))
        raise NoSuchRun(f"the workspace {workspace} has no run record. See `crew status`.")
    raise NoTaskContext


@contextmanager
def holding(found: Record) -> Iterator[Record]:
    """Takes the run's lock, and gives its record as it is by then."""
    lock = store.lock(found.slug)
    if not lock.acquire(wait=False):
        if hook_notes.hooked_task() == found.task_id:
            raise CrewError(
                f"{found.task_id} is waiting for this prepare hook, which can run only "
                "`crew progress` on it, from a shell that has kept its open files."
            )
        message = f"waiting for another command to finish with {found.task_id}"
        notice = threading.Timer(_PATIENCE_SECONDS, Log("shell").warn, ("lock_wait", message))
        notice.daemon = True
        notice.start()
        lock.acquire()
        notice.cancel()
    try:
        record = store.load(found.slug)
        if record is None or record.task_id != found.task_id:
            raise NoSuchRun(f"{found.task_id} has no run any more: it was just cleaned up.")
        yield record
    finally:
        lock.release()


def _unreadable(file: Path) -> str:
    return f"{file} is no run record. Mend it, or move it away; `crew status` shows what is left."
