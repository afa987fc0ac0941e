"""Wakes the watcher when a task might start because time has passed, which nobody else notices."""

from groundcrew.config.model import Config
from groundcrew.foundation import wake_up
from groundcrew.run import usage
from groundcrew.run.snapshot import Snapshot


class Openings:
    def __init__(self) -> None:
        self._slots_taken = 0
        self._held: set[str] = set()

    def __call__(self, config: Config, now: Snapshot) -> None:
        usage.remember(now)
        held = set(usage.held_profiles(config, now))
        # A profile that is newly held may have a fallback that is free.
        if now.slots_taken < self._slots_taken or held != self._held:
            wake_up.send()
        self._slots_taken, self._held = now.slots_taken, held
