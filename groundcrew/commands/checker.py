"""The process that checks a delivery. It outlives the `crew done` that asked for it.

An agent's tool call may time out long before a test suite ends. So this process records the result
and ends the run itself, and any number of `crew done` can wait for it or give up.
"""

import sys
from contextlib import suppress
from pathlib import Path

from groundcrew.config.model import Config
from groundcrew.dispatch import checking
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.run import store
from groundcrew.run.record import Record

OUTPUT_NOTE = "verify.log"


def start(record: Record) -> None:
    """The caller holds the run's lock, and has saved what is to be checked."""
    checking.start(record, "groundcrew.commands.checker", record.slug)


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
