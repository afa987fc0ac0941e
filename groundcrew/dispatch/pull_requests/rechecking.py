"""Runs `verify` on a delivery that crew has rebased, before that is pushed.

It does so in a process of its own, since a tick cannot wait for a test suite.
"""

import sys
from pathlib import Path

from groundcrew.config import load
from groundcrew.config.model import Config
from groundcrew.dispatch import checking
from groundcrew.dispatch.pull_requests.notes import RepoNotes
from groundcrew.dispatch.workspaces import workspace_of
from groundcrew.foundation import log, wake_up
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.run import store
from groundcrew.run.checks import Due
from groundcrew.run.record import Record
from groundcrew.workspace import delivery


def has_passed(config: Config, record: Record, repo: str, commit: str, notes: RepoNotes) -> bool:
    """Starts the check if it is due. The caller holds the run's lock."""
    awaited, notes.checking = notes.checking, None
    verify = delivery.verify_for(workspace_of(config, record), repo, config.settings)
    if not (verify and verify.command):
        return True
    due = Due(repo, commit, verify.command)
    if results := [check for check in record.checks if check.subject == due]:
        return results[-1].passed
    if checking.is_under_way(record.slug):  # this one, or one that it has to wait for
        notes.checking = awaited or ""
    elif awaited == commit:
        raise CrewError(f"its check did not finish: {checking.why_unfinished(record.slug)}")
    else:
        checking.start(record, __name__, str(config.file), record.slug, repo, commit, due.command)
        notes.checking = commit
    return False


def main(config_file: str, slug: str, repo: str, commit: str, command: str) -> None:
    config, _ = load.or_last_good(Path(config_file))
    log.write_to(config.log_file)
    if (asked := store.load(slug)) is None:
        return
    about = log.Log("run", **asked.log_fields, repo=repo, commit=commit)
    about.info("recheck_started", f"{asked.task_id}: checking {repo} as rebased: {command}")
    result, _ = checking.run(config, asked, repo, commit, command)
    with store.lock(slug):
        if (record := store.load(slug)) and record.run_id == asked.run_id:
            record.checks.append(result)
            record.note("checked", result.summary)
            store.save(record)
    about.info("recheck_finished", f"{asked.task_id}: {result.summary}", passed=result.passed)
    wake_up.send()


if __name__ == "__main__":
    try:
        main(*sys.argv[1:])
    except (CrewError, OSError) as error:
        sys.exit(describe(error))
