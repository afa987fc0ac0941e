"""How each run's work stands to its default branch, and what of that needs a person."""

from collections.abc import Iterator, Sequence

from groundcrew.config.model import Config
from groundcrew.dispatch import standings
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.foundation.text import some_of
from groundcrew.run.record import Record
from groundcrew.status.model import Problem, RunView, crew
from groundcrew.workspace.standing import look
from groundcrew.workspace.standing.model import Delivered, Standing

_FILES_NAMED = 10


def add_standings(
    config: Config, records: Sequence[Record], runs: Sequence[RunView]
) -> Iterator[Problem]:
    """Gives delivered runs their standings. The others are looked at only for conflicts."""
    asked = standings.deliveries(config, records)
    for record, run in zip(records, runs, strict=True):
        for seen in run.observed:
            if record.outcome != "delivered" and seen.changed:
                workspace = workspace_of(config, record)
                newest = seen.commits[0].sha if seen.commits else None
                asked[workspace.base, seen.repo][run.task_id] = Delivered(workspace.branch, newest)
    found = standings.answer(config, asked)
    for record, run in zip(records, runs, strict=True):
        if record.outcome == "delivered":
            run.standings = found.get(run.task_id, [])
        for standing in found.get(run.task_id, ()):
            if standing.conflicts:
                yield _conflict(run, standing)
            elif not run.is_complete:
                yield from _overtaken(config, record, run, standing)


def _conflict(run: RunView, standing: Standing) -> Problem:
    files = some_of(standing.conflicts, _FILES_NAMED)
    return Problem(
        kind="conflict",
        message=f"{standing.repo} conflicts with {standing.against} in {files}",
        command=_ask_to_rebase(run, standing),
        task_ids=[run.task_id],
    )


def _overtaken(
    config: Config, record: Record, run: RunView, standing: Standing
) -> Iterator[Problem]:
    """Git cannot try a merge of what is not committed, so this stays a warning."""
    dirty = [path for seen in run.observed if seen.repo == standing.repo for path in seen.dirty]
    if dirty:
        gained = look.gained_files(workspace_of(config, record).clone(standing.repo), standing)
        if paths := [f"{standing.repo}/{path}" for path in dirty if path in gained]:
            yield Problem(
                kind="collision",
                message=f"it has uncommitted changes to {some_of(paths)}, "
                f"which {standing.against} has changed too",
                command=_ask_to_rebase(run, standing),
                task_ids=[run.task_id],
            )


def _ask_to_rebase(run: RunView, standing: Standing) -> str:
    wish = f"Rebase {standing.repo} onto {standing.against}, and resolve the conflicts"
    return crew("resume", run.task_id, "--message", wish)
