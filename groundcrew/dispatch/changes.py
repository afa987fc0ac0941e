"""Lets whoever waits know that a run has started or ended."""

from groundcrew import bell
from groundcrew.config.model import Config
from groundcrew.run.record import Record


def announce(config: Config, record: Record) -> None:
    if record.state == "complete":
        bell.ring()
    if config.settings.notify:  # most have none, and need not load what serves it
        from groundcrew.dispatch import attention

        attention.announce(config, record)
