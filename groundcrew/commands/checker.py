"""The process that checks a delivery. It outlives the `crew done` that asked for it.

An agent's tool call may time out long before a test suite ends. So this process records the result
and ends the run itself, and any number of `crew done` can wait for it or give up.
"""

import fcntl
import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from groundcrew.config.model import Config
from groundcrew.dispatch import checking
from groundcrew.foundation import process
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.session import lineage
from groundcrew.session.folder import SessionFolder

OUTPUT_NOTE = "verify.log"


def start(record: Record) -> None:
    """The caller holds the run's lock, and has saved what is to be checked."""
    folder = SessionFolder(record.slug)
    folder.check.mkdir(mode=0o700, parents=True, exist_ok=True)
    lock = os.open(folder.check, os.O_RDONLY)
    # Marked before this returns, so that `checking.stop` cannot miss it.
    opening = f'{lineage.marking(checking.name_of(record))}; "$@" &'
    program = process.own_python("-m", "groundcrew.commands.checker", record.slug)
    try:
        fcntl.flock(lock, fcntl.LOCK_EX)
        with folder.check_errors.open("wb") as errors:
            subprocess.run(
                ["/bin/sh", "-c", opening, "sh", *program],
                cwd="/",
                env=lineage.environment_of_no_agent(),
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                pass_fds=[lock],
                start_new_session=True,
                check=True,
            )
    finally:
        os.close(lock)


def check(config: Config, asked: Record) -> None:
    from groundcrew.commands import done
    from groundcrew.dispatch.workspaces import workspace_of
    from groundcrew.workspace import marker

    results = []
    for due in asked.delivery.due if asked.delivery else ():
        about = Log("run", **asked.log_fields, repo=due.repo, commit=due.commit)
        about.info("verify_started", f"{asked.task_id}: checking {due.repo}: {due.command}")
        result, output = checking.run(config, asked, due.repo, due.commit, due.command)
        about.info("verify_finished", f"{asked.task_id}: {result.summary}", passed=result.passed)
        results.append(result)
        if not result.passed:
            with suppress(OSError, CrewError):  # the result matters more
                note = marker.write_note(workspace_of(config, asked), OUTPUT_NOTE, output)
                result.output_file = str(note)
            break
    done.take_results(config, asked, results)


def main(slug: str) -> None:
    from groundcrew.config import load
    from groundcrew.foundation import log

    try:
        if record := store.load(slug):
            file = Path(record.delivery.config_file) if record.delivery else None
            config, _ = load.or_last_good(file)
            log.write_to(config.log_file)
            check(config, record)
    except (CrewError, OSError) as error:
        sys.exit(describe(error))


if __name__ == "__main__":
    main(sys.argv[1])
