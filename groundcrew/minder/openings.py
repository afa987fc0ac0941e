"""Wakes the watcher when a task might start because of what an agent does, or of the time."""

from groundcrew.config.model import Config
from groundcrew.foundation import wake_up
from groundcrew.run import usage
from groundcrew.run.snapshot import Snapshot


class Openings:
    def __init__(self) -> None:
        self._without_slot: set[tuple[str, float]] = set()
        self._held: set[str] = set()

    def __call__(self, config: Config, now: Snapshot) -> None:
        usage.remember(now)
        held = set(usage.held_profiles(config, now))
        without_slot = {
            (slug, activity.since)
            for slug, activity in now.activities.items()
            if (outlook := now.outlook_of(now.records[slug])) and not outlook.holds_slot
        }
        # A profile that is newly held may have a fallback that is free.
        if without_slot - self._without_slot or held != self._held:
            wake_up.send()
        self._without_slot, self._held = without_slot, held
