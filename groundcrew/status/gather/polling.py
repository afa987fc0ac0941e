"""Asks the sources for status, which will not wait long for them."""

from collections.abc import Collection

from groundcrew.config.model import Config
from groundcrew.foundation.parallel import Job
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.source import Listing

# With the second that a child is given to end, status waits five at most.
PATIENCE_SECONDS = 4


def start(config: Config, only: Collection[str] | None = None) -> Job[list[Listing]]:
    backlog = Backlog(config)
    skipped = () if only is None else set(backlog.sources).difference(only)
    return Job(lambda: backlog.poll(skip=skipped, timeout=PATIENCE_SECONDS))
