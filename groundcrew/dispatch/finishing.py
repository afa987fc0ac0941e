"""What follows a merge, whoever made it: the source is told, the workspace goes, and chains move.

The record is written first. From then on each tick does whatever is left, so a crash loses nothing.
"""

from collections.abc import Mapping

from groundcrew.config.model import Config
from groundcrew.dispatch import successors
from groundcrew.dispatch.teardown import Cleanup, Options, tear_down
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.run import store
from groundcrew.run.record import Record
from groundcrew.run.stacking import Merged
from groundcrew.session import presence
from groundcrew.sources.backlog import Backlog


def finish_merged(
    config: Config, backlog: Backlog, record: Record, merged: Mapping[str, Merged]
) -> Cleanup:
    """For a task all of whose work, by repo, has been `merged`. The caller holds the run's lock.

    It may be called again. A run that is not complete is left to its agent, and finished once it
    is. If the workspace stays, as a dirty one does, the result has the `refusal`.
    """
    about = Log("dispatch").about(**record.log_fields)
    if record.merged != merged:
        record.merged = dict(merged)
        record.note("merged", ", ".join(f"{repo} at {it.head[:7]}" for repo, it in merged.items()))
        store.save(record)
        about.info("task_merged")
    try:
        if not record.is_complete:
            successors.tell(record)
            return Cleanup(record.task_id, left_running=True)
        cleanup = tear_down(config, backlog, record, presence.sessions(), Options(is_reap=True))
    except (OSError, CrewError) as error:
        return Cleanup(record.task_id, refusal=describe(error))
    about.info("task_reaped")
    return cleanup
