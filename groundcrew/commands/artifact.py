"""`crew artifact add`: notes something that a run has produced."""

from groundcrew.commands.in_session import unfinished
from groundcrew.config.model import Config
from groundcrew.foundation.errors import CrewError, did_you_mean
from groundcrew.foundation.log import Log
from groundcrew.run import store
from groundcrew.run.record import Artifact, Record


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
