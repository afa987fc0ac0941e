"""What a task leaves to those that come after it. It is kept when its record goes."""

from contextlib import suppress
from pathlib import Path
from typing import Literal

from groundcrew.foundation import files, names, places
from groundcrew.foundation.files import Stored
from groundcrew.run.ending import Outcome
from groundcrew.run.record import Record
from groundcrew.run.stacking import Base


class Handover(Stored):
    version: Literal[1]
    task_id: str
    outcome: Outcome | None
    repos: list[str]
    # By repo: its own work, or else what it was itself handed.
    work: dict[str, Base]
    is_merged: bool = False
    agents_repos: list[str] = []


def of(record: Record) -> Handover:
    work = dict(record.bases)
    for repo in record.repos:
        # A run that release 0.1.0 completed does not say what it delivered.
        if record.branch and (record.commits is None or repo in record.commits):
            commit, merged = (record.commits or {}).get(repo), (record.merged or {}).get(repo)
            work[repo] = Base(record.branch, commit, follows_branch=True, merged=merged)
    is_merged, added = bool(record.merged), record.agents_repos
    return Handover(1, record.task_id, record.outcome, record.repos, work, is_merged, added)


def keep(record: Record) -> None:
    left = of(record)
    # Its branch goes with it, so one with no commit on record leads nowhere.
    left.work = {repo: it.pinned() for repo, it in left.work.items() if it.commit}
    with suppress(OSError):  # cleaning up is how a full disk is freed
        files.write_json(_file(record.task_id), left, durable=False)


def recall(task_id: str) -> Handover | None:
    return files.read_json(_file(task_id), Handover)


def merged_task(reference: str) -> str | None:
    """The task that a person means, if its last run was merged and has gone."""
    left = (files.read_json(_folder() / name, Handover) for name in files.names_in(_folder()))
    return names.match_task(reference, [it.task_id for it in left if it and it.is_merged])


def spelling(task_id: str) -> str:
    """The same, however a person has written the id."""
    return names.plain_id(task_id).casefold()


def _folder() -> Path:
    return places.state_home() / "handovers"


def _file(task_id: str) -> Path:
    return _folder() / f"{names.file_stem(spelling(task_id))}.json"
