"""Commit statuses, and the logs of those that Gitea Actions sets."""

import re
from urllib.parse import urljoin

from ...kit.forge import MAX_LOG_BYTES, TIME_OF_A_LINE, Check, CheckState
from ...kit.http import Refused
from ...kit.protocol import RateLimited, SourceError, warn
from .api import Api
from .shapes import CombinedStatus, Jobs, Runs, Status
from .site import root

_STATES: dict[str, CheckState] = {
    "success": "passed",
    "warning": "passed",
    "failure": "failed",
    "error": "failed",
    "skipped": "skipped",
}
# A status has no state for these, so Actions says them in its description.
_DESCRIBED: dict[str, CheckState] = {
    "Has been cancelled": "cancelled",
    "Has been skipped": "skipped",
}


def checks_of(api: Api, repo: str, commit: str) -> list[Check]:
    path = f"/repos/{repo}/commits/{commit}/status"
    pages = api.pages(path, CombinedStatus, lambda page: page.statuses or [])
    return [_check(commit, status) for page in pages for status in page]


def _check(commit: str, status: Status) -> Check:
    return Check(
        id=f"{commit}-{status.id}",
        name=status.context,
        state=_DESCRIBED.get(status.description) or _STATES.get(status.status, "pending"),
        commit=commit,
        url=urljoin(root(), status.target_url) if status.target_url else None,
        summary=status.description,
    )


def log_of(api: Api, repo: str, check_id: str) -> str:
    """Empty for a check that another system ran, or whose log this token cannot get."""
    if not (parts := re.fullmatch(r"([0-9a-f]+)-\d+", check_id)):
        raise SourceError(f"{check_id!r} is not the id of a check on Gitea")
    commit = parts[1]
    url = next((it.url for it in checks_of(api, repo, commit) if it.id == check_id), None)
    page = re.search(rf"/{re.escape(repo)}(/actions/runs/\d+)/jobs/\d+\Z", url or "", re.IGNORECASE)
    if not page:
        return ""
    try:
        job = _job_at(api, repo, commit, page[0], run_page=page[1])
    except Refused:
        job = None
    # The job's own page offers its log too, but takes no token. So that serves a public repo.
    path = f"/api/v1/repos/{repo}/actions/jobs/{job}" if job else page[0]
    try:
        text = Api("").download_end(f"{path}/logs", MAX_LOG_BYTES).decode(errors="replace")
    except RateLimited:
        raise
    except SourceError as error:
        warn(f"cannot get the log of {url}: {error}")
        return ""
    text, lines = TIME_OF_A_LINE.subn("", text)
    return text if lines else ""  # else it is the page for signing in


def _job_at(api: Api, repo: str, commit: str, page: str, run_page: str) -> int | None:
    """A page's numbers are not the API's ids, and only a repo's owner may list its runs."""
    path = f"/repos/{repo}/actions/runs"
    for runs in api.pages(path, Runs, lambda found: found.workflow_runs, head_sha=commit):
        for run in (run for run in runs if run.html_url.endswith(run_page)):
            for jobs in api.pages(f"{path}/{run.id}/jobs", Jobs, lambda found: found.jobs):
                for job in jobs:
                    if job.html_url.lower().endswith(page.lower()):
                        return job.id
    return None
