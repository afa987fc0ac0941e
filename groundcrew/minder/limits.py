"""Measures what each task uses, and pauses one that has reached a limit."""

import os
import signal
import time
from contextlib import suppress

from groundcrew.config.model import Config
from groundcrew.dispatch import checking
from groundcrew.dispatch.usage import usage_of
from groundcrew.foundation.files import Table
from groundcrew.notify import events
from groundcrew.run import limits, store
from groundcrew.run.limits import Reached
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot
from groundcrew.session import lineage, memory

_SECONDS_WORKED = Table("time-worked.json", "seconds", float, durable=False)


class Memory:
    def __init__(self) -> None:
        # By slug and launch: pauses that wait for a command to finish with the run.
        self._due: dict[tuple[str, float], Reached] = {}

    def __call__(self, config: Config, now: Snapshot) -> None:
        if config.settings.limits.memory_megabytes == 0:
            return
        earlier, self._due = self._due, {}
        live = [now.records[slug] for slug in now.launch_times]
        marked = lineage.pids_by_slug([*now.launch_times, *map(checking.name_of, live)])
        for record in live:
            launch = record.slug, record.launched_at
            pids = marked[record.slug] + marked[checking.name_of(record)]
            ceiling = limits.memory_ceiling(record, config.settings.limits, memory.of_machine())
            held = memory.held_beyond(pids, ceiling)
            reached = Reached("memory", held) if held else earlier.get(launch)
            if reached and not _pause(config, record, reached):
                self._due[launch] = reached
                if held and launch in earlier:
                    _end_largest(pids)


class Minutes:
    """Counted as they pass, so that time asleep, switched off or waiting is no part of them."""

    def __init__(self) -> None:
        self._last_look = time.monotonic()

    def __call__(self, config: Config, now: Snapshot) -> None:
        before, self._last_look = self._last_look, time.monotonic()
        limit, working = config.settings.limits.minutes, _working(now)
        if not (limit and working):
            return
        known = set(map(_key, now.records.values()))
        seconds = {key: it for key, it in _SECONDS_WORKED.load().items() if key in known}
        for record in working:
            seconds[_key(record)] = seconds.get(_key(record), 0) + self._last_look - before
        _SECONDS_WORKED.save(seconds)
        for record in working:
            if (used := seconds[_key(record)] / 60) >= limits.ceiling(record, "minutes", limit):
                _pause(config, record, Reached("minutes", used))


def tokens(config: Config, now: Snapshot) -> None:
    if limit := config.settings.limits.tokens:
        for record in (now.records[slug] for slug in now.launch_times):
            if (doing := now.activity_of(record)) and doing.waits_for_person:
                continue  # a pause would take its question off the screen
            usage = usage_of(config, record)
            if usage and usage.tokens.total >= limits.ceiling(record, "tokens", limit):
                _pause(config, record, Reached("tokens", usage.tokens.total))


def _working(now: Snapshot) -> list[Record]:
    live = (now.records[slug] for slug in now.launch_times)
    return [it for it in live if not (doing := now.activity_of(it)) or doing.kind == "working"]


def _key(record: Record) -> str:
    """The same through resumes and follow-ups, and new when the task is started again."""
    return f"{record.slug} {record.events[0].ts}"


def _pause(config: Config, record: Record, reached: Reached) -> bool:
    """False if a command is at work on the run."""
    from groundcrew.commands.pause import pause_at_limit

    if store.lock(record.slug).is_held():
        return False
    if paused := pause_at_limit(config, record, reached):
        events.on_limit(config, paused)
    return True


def _end_largest(pids: list[int]) -> None:
    """The hook of a `crew repo add` can keep the run for longer than the machine would last."""
    with suppress(ProcessLookupError, PermissionError):
        os.kill(max(pids, key=memory.at_most), signal.SIGKILL)
