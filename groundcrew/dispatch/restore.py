"""`crew restore`: lists the attic, brings a workspace back from it, or empties it."""

import time

import msgspec

from groundcrew import clock, names
from groundcrew.config.model import Config
from groundcrew.errors import CrewError
from groundcrew.log import Log
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.workspace import attic, marker
from groundcrew.workspace.model import Workspace, workspace_for


def saved() -> list[attic.Entry]:
    return sorted(attic.entries(), key=lambda entry: entry.saved_at)


def restore(config: Config, reference: str) -> Record:
    """Brings back the task's latest entry, as a paused run."""
    entry = _entries_of(reference)[-1]
    workspace = workspace_for(config, entry.task_id)
    with store.lock(workspace.slug):
        holder = store.load(workspace.slug)
        # The record of a launch that was rolled back has no workspace, and is not in the way.
        if holder and (holder.state != "complete" or workspace.directory.exists()):
            raise CrewError(
                f"{holder.task_id} has the workspace {workspace.directory}. "
                f"Run `crew cleanup {holder.task_id}` first."
            )
        restored = attic.restore(workspace, entry)
        record = _record_for(config, workspace, restored.record).restored(list(restored.repos))
        record.workspace_directory = str(workspace.directory)
        record.base_directory, record.branch = str(workspace.base), workspace.branch
        marker.write(workspace, record.repos)
        store.save(record)
    Log("workspace").info("workspace_restored", **record.log_fields)
    return record


def forget(reference: str | None, older_than_days: float | None) -> list[attic.Entry]:
    if reference is None and older_than_days is None:
        raise CrewError("say what to forget: name a TASK, or give --older-than DAYS (0 for all).")
    cutoff = time.time() - (older_than_days or 0) * 24 * 3600
    entries = _entries_of(reference) if reference else saved()
    doomed = [entry for entry in entries if clock.epoch(entry.saved_at) <= cutoff]
    for entry in doomed:
        attic.forget(entry)
    return doomed


def _entries_of(reference: str) -> list[attic.Entry]:
    entries = saved()
    task_ids = {entry.task_id for entry in entries}
    task_id = names.match_task(reference, task_ids)
    if task_id is None:
        near = names.suggest_tasks(reference, task_ids, listed_by="crew restore")
        raise CrewError(f'the attic has nothing of "{reference}".{near}')
    return [entry for entry in entries if entry.task_id == task_id]


def _record_for(config: Config, workspace: Workspace, stored: bytes | None) -> Record:
    if stored:
        return msgspec.json.decode(stored, type=Record)
    profile = config.agents.default or next(iter(config.agents.profiles), "")
    return Record.new(workspace.task_id, profile, str(workspace.directory))
