"""What an agent reports on its own run: artifacts, progress and the outcome.

Agents call these all day, so each imports only what it alone needs.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from groundcrew.config.model import Config
from groundcrew.dispatch.lookup import holding
from groundcrew.errors import CrewError, did_you_mean
from groundcrew.log import Log
from groundcrew.run import ledger, store
from groundcrew.run.record import Artifact, Ending, Record


def add_artifact(config: Config, found: Record, artifact: Artifact) -> None:
    """Reporting a locator again replaces the earlier report, so that a retry is harmless."""
    with unfinished(config, found) as record:
        if artifact.repo and artifact.repo not in record.repos:
            near = did_you_mean(artifact.repo, record.repos)
            raise CrewError(
                f'{record.task_id} has no repo "{artifact.repo}".'
                f"{near or ' Add it with `crew repo add`, or leave --repo out.'}"
            )
        reported = {(it.locator, it.repo): it for it in (*record.artifacts, artifact)}
        record.artifacts = list(reported.values())
        record.note("artifact_added", artifact.locator)
        store.save(record)
        Log("run").info("artifact_added", **record.log_fields, repo=artifact.repo)


def report_progress(config: Config, found: Record, note: str) -> None:
    from groundcrew.run import writeback
    from groundcrew.sources.backlog import Backlog

    with unfinished(config, found) as record:
        writeback.report_progress(record, note, Backlog(config).update)


def finish(config: Config, found: Record, ending: Ending, *, allow_dirty: bool) -> Record:
    from groundcrew.dispatch.changes import announce
    from groundcrew.dispatch.workspaces import workspace_of
    from groundcrew.run import health, writeback
    from groundcrew.sources.backlog import Backlog
    from groundcrew.workspace.observe import Dirty, require_clean

    with holding(found) as record:
        # The retry of a `done` that was killed half way finishes what that one began.
        if record.state == "complete" or not ledger.load(record.task_id).ending_of(record):
            _require_unfinished(config, record)
            try:
                if not allow_dirty:
                    require_clean(workspace_of(config, record), record.all_repos)
            except Dirty as dirty:
                raise CrewError(f"{dirty}\nCommit the changes, or add --allow-dirty.") from None
        writeback.complete(record, ending, Backlog(config).update)
    health.note_success(record.agent_profile, record.launched_at)
    announce(config, record)
    return record


@contextmanager
def unfinished(config: Config, found: Record) -> Iterator[Record]:
    with holding(found) as record:
        _require_unfinished(config, record)
        yield record


def _require_unfinished(config: Config, record: Record) -> None:
    task_id = record.task_id
    if record.state == "provisioning" or (
        record.state != "complete" and ledger.load(task_id).ending_of(record)
    ):
        # The crew that last held this run died part way.
        from groundcrew.dispatch import reconcile

        reconcile.settle_for_command(config, record)
    if record.state == "complete":
        raise CrewError(
            f"{task_id} is already complete ({record.outcome}), and takes no more reports. "
            f"`crew resume {task_id} --message TEXT` reopens it."
        )
    if record.unclaimed:
        raise CrewError(f"{task_id} was restored and is not claimed. Run `crew resume {task_id}`.")
