"""`crew progress`: tells a run's source how it is going."""

from groundcrew.commands.in_session import unfinished
from groundcrew.config.model import Config
from groundcrew.run import writeback
from groundcrew.run.record import Record
from groundcrew.sources.backlog import Backlog


def report_progress(config: Config, found: Record, note: str) -> None:
    with unfinished(config, found) as record:
        writeback.report_progress(record, note, Backlog(config).update)
