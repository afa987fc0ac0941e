"""What is kept of a run once its record has gone, for `crew report`, `crew log` and its story.

No decision depends on it, so a file that cannot be written or read costs only that story.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from groundcrew.agents.transcripts.model import Transcript, Usage
from groundcrew.foundation import clock, files, names, places
from groundcrew.foundation.files import Stored
from groundcrew.run.record import Record
from groundcrew.workspace.branch_work import Commit
from groundcrew.workspace.observe import Observed

MOST_KEPT = 2000
_MOST_OF_A_LIST = 100
_MOST_COMMITS = 20
_MOST_CHARACTERS = 2000

Parting = Literal["reaped", "cleaned up", "replaced"]


class Work(Stored, kw_only=True):
    """The size of a task's change to one repo, as git showed it."""

    repo: str
    # Why the rest is not known.
    unknown: str | None = None
    commits: int | None = None
    files: int | None = None
    added: int | None = None
    removed: int | None = None
    newest_commits: list[Commit] = []

    @classmethod
    def of(cls, seen: Observed) -> "Work":
        if seen.unknown or not seen.present:
            return cls(repo=seen.repo, unknown=seen.unknown or "no worktree")
        return cls(
            repo=seen.repo,
            commits=len(seen.commits),
            files=len(seen.changed),
            added=seen.added,
            removed=seen.removed,
            newest_commits=[
                Commit(it.sha, it.subject[:_MOST_CHARACTERS]) for it in seen.commits[:_MOST_COMMITS]
            ],
        )


class PastRun(Stored, kw_only=True):
    version: Literal[1]
    parting: Parting
    ts: str
    record: Record
    seconds: float | None = None
    work: list[Work]
    # What went to the attic, in words.
    saved: str | None = None
    usage: Usage | None = None
    transcripts: list[Transcript] = []


def folder() -> Path:
    return places.state_home() / "past"


def file_name(record: Record) -> str:
    """The same for all that follows from one first claim, such as a follow-up or a restore."""
    return f"{names.file_stem(record.task_id)}.{names.slug_of(record.events[0].ts)[:30]}.json"


def save(run: PastRun) -> None:
    run = msgspec.structs.replace(run, record=_abridged(run.record))
    files.write_json(folder() / file_name(run.record), run, durable=False)


def prune() -> None:
    """It lists the folder, so whoever saves many does this once."""
    if len(files.names_in(folder())) > MOST_KEPT:
        # More than is needed, so that the next ones need not look at every file.
        for _, name in sorted(_written())[: -(MOST_KEPT * 9 // 10)]:
            with suppress(OSError):
                os.unlink(folder() / name)


def since(moment: float) -> list[PastRun]:
    """Those that were put here since then."""
    return [run for when, name in _written() if when >= moment - 2 and (run := _read(name))]


def latest(reference: str) -> PastRun | None:
    """Of the task that `reference` names. Only files with a likely name are read."""
    part = names.slug_of(reference)[-names.MAX_SLUG_LENGTH :]
    likely = (name for name in files.names_in(folder()) if f"-{part}-" in f"-{name}")
    runs = sorted(filter(None, map(_read, likely)), key=lambda run: run.ts)
    by_task = {run.record.task_id: run for run in runs}
    task_id = names.match_task(reference, by_task)
    return by_task[task_id] if task_id else None


def _written() -> Iterator[tuple[float, str]]:
    parent = str(folder())
    for name in files.names_in(folder()):
        with suppress(OSError):
            yield os.stat(f"{parent}/{name}").st_mtime, name


def _read(name: str) -> PastRun | None:
    run = files.read_json(f"{folder()}/{name}", PastRun)
    if run is None or not run.record.events or file_name(run.record) != name:
        return None
    stamps = (run.ts, *(event.ts for event in run.record.events))
    return run if all(map(clock.is_stamp, stamps)) else None


def _abridged(record: Record) -> Record:
    def short(text: str | None) -> str | None:
        return f"{text[:_MOST_CHARACTERS]}…" if text and len(text) > _MOST_CHARACTERS else text

    events = [record.events[0], *record.events[1:][-_MOST_OF_A_LIST:]]
    return msgspec.structs.replace(
        record,
        description="",
        replaces=None,
        checks=[
            msgspec.structs.replace(it, last_lines=[], output_file=None)
            for it in record.latest_checks
        ],
        message=short(record.message),
        artifacts=record.artifacts[-_MOST_OF_A_LIST:],
        events=[msgspec.structs.replace(it, detail=short(it.detail)) for it in events],
    )
