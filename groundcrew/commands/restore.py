"""`crew restore`: lists the attic, brings a workspace back from it, or empties it."""

import time

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch import damage, reclaim
from groundcrew.dispatch.provisioning import guard, provisioner
from groundcrew.dispatch.workspaces import usual_workspace
from groundcrew.foundation import clock, files, names, reserve
from groundcrew.foundation.errors import CrewError
from groundcrew.foundation.log import Log
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.sources.backlog import Backlog
from groundcrew.workspace import attic
from groundcrew.workspace.model import Workspace
from groundcrew.workspace.restore import restore as restore_workspace


def restore(config: Config, reference: str, stamp: str | None) -> tuple[Record, str | None]:
    """Brings back that entry, or the latest, as a paused run; and says what stays in the attic."""
    entry = _entries_of(reference, stamp)[-1]
    workspace = msgspec.structs.replace(usual_workspace(config, entry.task_id), branch=entry.branch)
    saved = _record_for(config, workspace, files.read(entry.folder / attic.RECORD_FILE))
    workspace = msgspec.structs.replace(workspace, agents_repos=tuple(saved.agents_repos))
    with store.lock(workspace.slug):
        holder = store.load(workspace.slug)
        # The record of a launch that was rolled back has no workspace, and is not in the way.
        if holder and (not holder.is_complete or workspace.directory.exists()):
            raise CrewError(
                f"{holder.task_id} has the workspace {workspace.directory}. "
                f"Run `crew cleanup {holder.task_id}` first."
            )
        restored = restore_workspace(provisioner(config, workspace, None), entry)
        for repo in restored.repos:
            guard(config, workspace, repo)
        record = _record_for(config, workspace, restored.record).restored(list(restored.repos))
        record.workspace_directory = str(workspace.directory)
        record.base_directory, record.branch = str(workspace.base), workspace.branch
        store.save(record)
        if restored.left_behind is None:
            attic.forget(entry)
        _claim_again(Backlog(config), record)
    Log("workspace").info("workspace_restored", **record.log_fields)
    return record, restored.left_behind


def forget(
    reference: str | None, stamp: str | None, older_than_days: float | None
) -> list[attic.Entry]:
    if reference is None and older_than_days is None:
        raise CrewError("say what to forget: name a TASK, or give --older-than DAYS (0 for all).")
    cutoff = time.time() - (older_than_days or 0) * 24 * 3600
    entries = _entries_of(reference, stamp) if reference else attic.entries()
    doomed = [entry for entry in entries if clock.epoch(entry.saved_at) <= cutoff]
    with reserve.drawing_on():
        for entry in doomed:
            attic.forget(entry)
    return doomed


def _claim_again(backlog: Backlog, restored: Record) -> None:
    """So that its source shows it as under way. The person has their work back either way."""
    if restored.source not in backlog.sources:
        return
    try:
        refusal = reclaim.claim(backlog, reclaim.follow_up(backlog, restored), restored)
        problem = refusal and f"{restored.task_id}: its source refused the claim: {refusal.detail}"
    except CrewError as error:
        problem = str(error)
    if problem:
        Log("dispatch").warn("claim_failed", problem, **restored.log_fields)


def _entries_of(reference: str, stamp: str | None) -> list[attic.Entry]:
    entries = attic.entries()
    task_ids = {entry.task_id for entry in entries}
    task_id = names.match_task(reference, task_ids)
    if task_id is None:
        if damaged := [it for it in damage.in_attic() if names.slug_of(reference) in it.parts[-3]]:
            raise CrewError(f"{damaged[-1]} {damage.ATTIC_ENTRY}")
        near = names.suggest_tasks(reference, task_ids, listed_by="crew restore")
        raise CrewError(f'the attic has nothing of "{reference}".{near}')
    own = [entry for entry in entries if entry.task_id == task_id]
    if chosen := [entry for entry in own if stamp in (None, entry.stamp)]:
        return chosen
    known = ", ".join(entry.stamp for entry in own)
    raise CrewError(f'{task_id} has no entry "{stamp}" in the attic. It has {known}.')


def _record_for(config: Config, workspace: Workspace, stored: bytes | None) -> Record:
    if stored and (record := files.decode_json(stored, Record)):
        return record
    profile = config.agents.default or next(iter(config.agents.profiles), "")
    return Record.new(workspace.task_id, profile, str(workspace.directory))
