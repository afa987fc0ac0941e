"""Check runs and commit statuses as the protocol's checks, and what a failed one has to say."""

import re
from collections import Counter

from ...kit import http
from ...kit.forge import MAX_LOG_BYTES, TIME_OF_A_LINE, Check, CheckState
from ...kit.protocol import RateLimited, SourceError, warn
from . import shapes
from .shapes import CheckRun, StatusContext

# Anything else has not ended, or waits for a person, as ACTION_REQUIRED does.
_STATES: dict[str | None, CheckState] = {
    "SUCCESS": "passed",
    "FAILURE": "failed",
    "ERROR": "failed",
    "TIMED_OUT": "failed",
    "STARTUP_FAILURE": "failed",
    "CANCELLED": "cancelled",
    "STALE": "cancelled",
    "SKIPPED": "skipped",
    "NEUTRAL": "skipped",
}
_ID_OF_A_RUN = re.compile(r"(job|run)-([0-9]+)")


def of(pull: shapes.PullRequest) -> list[Check]:
    entries = pull.rollup.contexts.entries if pull.rollup else []
    runs = _latest([entry for entry in entries if isinstance(entry, CheckRun)])
    uses = Counter(run.name for run in runs)
    statuses = [entry for entry in entries if isinstance(entry, StatusContext)]
    return [
        *(_from_run(run, pull.head_ref_oid, has_namesake=uses[run.name] > 1) for run in runs),
        *(_from_status(status, pull.head_ref_oid) for status in statuses),
    ]


def log(client: http.Client, repo: str, check_id: str) -> str:
    """A commit status has none: it only links to its own service."""
    run = _ID_OF_A_RUN.fullmatch(check_id)
    if not run:
        return ""
    if run[1] == "job":
        try:
            end = client.download_end(f"/repos/{repo}/actions/jobs/{run[2]}/logs", MAX_LOG_BYTES)
            return TIME_OF_A_LINE.sub("", end.decode(errors="replace"))
        except RateLimited:
            raise
        except SourceError as error:  # it has expired, say, or is on a host that is not allowed
            warn(f"cannot get the log of job {run[2]}, so its annotations must do: {error}")
    return _report(client, f"/repos/{repo}/check-runs/{run[2]}")


def _report(client: http.Client, path: str) -> str:
    output = client.get(path, shapes.ReportedRun).output
    notes = client.get(f"{path}/annotations", list[shapes.Annotation], per_page=100)
    lines = [f"{it.path}:{it.start_line}: {it.annotation_level}: {it.message}" for it in notes]
    return "\n".join(filter(None, [output.title, output.summary, output.text, *lines]))


def _latest(runs: list[CheckRun]) -> list[CheckRun]:
    """GitHub lists the attempts that a re-run has replaced too."""
    latest: dict[object, list[CheckRun]] = {}
    for run in sorted(runs, key=lambda it: it.database_id or 0):
        app, workflow_run = run.check_suite.app, run.check_suite.workflow_run
        origin = (workflow_run.workflow.id, workflow_run.event) if workflow_run else None
        key = (app.slug if app else None, origin, run.name)
        latest[key] = [*(it for it in latest.get(key, []) if not _replaces(run, it)), run]
    return [run for namesakes in latest.values() for run in namesakes]


def _replaces(later: CheckRun, earlier: CheckRun) -> bool:
    """The jobs of a matrix may share a name. Those run side by side, and a re-run comes after."""
    if earlier.completed_at is None:
        # Another app may leave a check unfinished for ever, and post a new one.
        return earlier.check_suite.workflow_run is None
    has_overlapped = later.started_at is not None and later.started_at < earlier.completed_at
    return not has_overlapped or _STATES.get(earlier.conclusion) == "cancelled"


def _from_run(run: CheckRun, commit: str, *, has_namesake: bool) -> Check:
    name, suite = run.name, run.check_suite
    if has_namesake and suite.workflow_run:
        name = f"{suite.workflow_run.workflow.name} / {name} ({suite.workflow_run.event})"
    elif has_namesake and suite.app:
        name = f"{suite.app.slug} / {name}"
    return Check(
        id=f"{'job' if suite.workflow_run else 'run'}-{run.database_id}",
        name=name,
        state=_STATES.get(run.conclusion, "pending"),
        commit=commit,
        url=run.details_url or run.permalink,
        summary=run.title or "",
    )


def _from_status(status: StatusContext, commit: str) -> Check:
    return Check(
        id=f"status-{status.id}-{status.created_at}",
        name=status.context,
        state=_STATES.get(status.state, "pending"),
        commit=commit,
        url=status.target_url,
        summary=status.description or "",
    )
