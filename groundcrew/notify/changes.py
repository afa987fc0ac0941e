"""Lets whoever waits know that a run has started or ended."""

from groundcrew.config.model import Config
from groundcrew.foundation import wake_up
from groundcrew.run.record import Record


def announce(config: Config, record: Record) -> None:
    if record.is_complete:
        wake_up.send()
    if config.settings.notify or not record.is_complete:  # else `crew done` need not load it
        from groundcrew.notify import events

        events.on_change(config, record)
