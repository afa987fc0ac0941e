"""`crew start --watch`: tick after tick, outliving whatever goes wrong in one."""

import os
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from groundcrew.config import load
from groundcrew.config.model import Config
from groundcrew.dispatch.edits import Edits
from groundcrew.dispatch.plan import Request
from groundcrew.dispatch.remote_news import RemoteNews
from groundcrew.dispatch.tick import Tick, open_backlog, tick
from groundcrew.foundation import clock, misfits, wake_up
from groundcrew.foundation import log as logs
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.locks import Lock
from groundcrew.sources.backlog import Backlog
from groundcrew.sources.source import Listing

LOOK_AT_FILES_SECONDS = 0.25
LONGEST_BACKOFF_SECONDS = 900
MAX_DOUBLINGS = 6

log = logs.Log("dispatch")


class Backoff:
    """Doubles the wait before polling a source again, each time that it fails in a row."""

    def __init__(self) -> None:
        self._failures: dict[str, int] = {}
        self._resting_until: dict[str, float] = {}

    def resting(self, now: float) -> set[str]:
        return {source for source, until in self._resting_until.items() if until > now}

    def forget(self, source: str) -> None:
        self._resting_until.pop(source, None)

    def note(self, listing: Listing, interval: float, now: float) -> None:
        failures = self._failures[listing.source] = (
            self._failures.get(listing.source, 0) + 1 if listing.error else 0
        )
        # One failure may be a blip, and is tried again at the next tick.
        wait = interval * 2 ** min(failures - 1, MAX_DOUBLINGS) if failures > 1 else 0
        self._resting_until[listing.source] = now + min(wait, LONGEST_BACKOFF_SECONDS)


def watch(config: Config, request: Request, on_tick: Callable[[Tick], None]) -> NoReturn:
    """Ends only by an exception, such as KeyboardInterrupt."""
    take_the_watch()
    message = f"watching with {config.file}; Ctrl-C stops, and agents keep running"
    keep_watching(config, request, on_tick, greeting=message)


def take_the_watch() -> None:
    """For as long as this process lives."""
    lock = Lock("watch")
    if not lock.acquire(wait=False):
        raise CrewError(
            f"another `crew start --watch` is already running ({lock.holder() or 'just started'}). "
            "Stop that one first; a plain `crew start` works beside it."
        )
    lock.sign(f"pid {os.getpid()} on {socket.gethostname()}, since {clock.now()}")


def keep_watching(
    config: Config,
    request: Request,
    on_tick: Callable[[Tick], None],
    *,
    greeting: str,
    between_ticks: Callable[[Config], None] = lambda _: None,
) -> NoReturn:
    """`between_ticks` is called before each tick, and a few times a second while waiting."""
    open_backlog(config, request)
    listener, backoff, config_edits = wake_up.Listener(), Backoff(), Edits([config.file])
    remote_news = RemoteNews()
    log.info("watch_started", greeting)
    while True:
        between_ticks(config)
        interval = config.settings.orchestrator.poll_interval_milliseconds / 1000
        watched = _watched_files(config)
        backlog_edits = Edits(file for files in watched.values() for file in files)
        try:
            misfits.set_aside()
            result = tick(config, request, resting=backoff.resting(time.monotonic()))
            for listing in result.listings:
                backoff.note(listing, interval, time.monotonic())
            remote_news.follow(config, result.records)
            interval = min(interval, result.again_in)
            on_tick(result)
        except Exception as error:
            log.error(
                "tick_failed", f"this tick failed, and the next will go on: {describe(error)}"
            )

        due = time.monotonic() + interval
        while True:
            between_ticks(config)
            left = max(due - time.monotonic(), 0)
            is_woken = listener.is_woken_within(min(left, LOOK_AT_FILES_SECONDS))
            is_reconfigured, edited = config_edits.has_any(), backlog_edits.finished()
            if is_woken or is_reconfigured or edited or left <= LOOK_AT_FILES_SECONDS:
                break
        for source, files in watched.items():
            if edited.intersection(files):  # the edit may be what mends it
                backoff.forget(source)
        if is_reconfigured:
            config_edits = Edits([config.file])
            config, backoff = _reloaded(config), Backoff()


def _watched_files(config: Config) -> dict[str, list[Path]]:
    """By source."""
    with suppress(CrewError, OSError):  # the tick says what is wrong
        return {name: source.watched_files() for name, source in Backlog(config).sources.items()}
    return {}


def _reloaded(config: Config) -> Config:
    try:
        config = load.load(config.file)
    except CrewError as error:
        log.warn("config_rejected", f"keeping the last good config: {error}")
    else:
        logs.write_to(config.log_file)
        log.info("config_reloaded", f"reloaded {config.file}")
    return config
