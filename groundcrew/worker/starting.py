"""A worker's life up to the signal that stops it."""

import os
from collections.abc import Callable
from contextlib import suppress
from typing import NoReturn

import msgspec

from groundcrew.config.model import Config
from groundcrew.dispatch import watch
from groundcrew.dispatch.plan import Request
from groundcrew.dispatch.tick import Tick
from groundcrew.foundation import boot, files, places, worker_lock
from groundcrew.foundation import log as logs
from groundcrew.foundation.locks import Lock
from groundcrew.run import store
from groundcrew.sandbox.folder import SandboxFolder
from groundcrew.session.folder import SessionFolder
from groundcrew.worker import health, stale_locks, stopping
from groundcrew.worker.cloning import Cloner

log = logs.Log("dispatch")


def work(config: Config, on_tick: Callable[[Tick], None]) -> NoReturn:
    """After a KeyboardInterrupt, this process becomes the one that pauses the agents."""
    watch.take_the_watch()
    lock = Lock(worker_lock.NAME)
    lock.acquire()  # the last worker may still be pausing its agents
    lock.sign(os.urandom(8).hex())
    cloner, pulse = Cloner(), health.Pulse(lock)
    logs.listen(pulse.hear)

    def between_ticks(latest: Config) -> None:
        pulse.beat()
        cloner.follow(latest)

    try:
        _overrule_unconfined(config)
        stale_locks.remove(config)
        _take_over_sessions()
        greeting = f"working with {config.file}; SIGTERM or Ctrl-C pauses the agents and stops"
        watch.keep_watching(
            config, Request(), on_tick, greeting=greeting, between_ticks=between_ticks
        )
    except KeyboardInterrupt:
        stopping.begin(config, lock)


def _overrule_unconfined(config: Config) -> None:
    """Holding the lock is what confines them. This is so that nobody wonders why."""
    bundles = [*config.sources, *config.settings.forges]
    ignored = [f'"sandbox": false of {it.name or it.kind}' for it in bundles if not it.sandbox]
    if os.environ.pop("GROUNDCREW_SANDBOX", None) == "off":
        ignored.append("GROUNDCREW_SANDBOX=off")
    for setting in ignored:
        log.warn("unconfined_refused", f"a worker confines everything, so it ignores {setting}")


def _take_over_sessions() -> None:
    for slug in files.names_in(places.sessions_home()):
        with suppress(OSError):  # a tick reports a folder that is damaged
            if SessionFolder(slug).has_live_agent():
                _note_survivor(slug)
            else:
                SandboxFolder(slug).forget_supervisor()


def _note_survivor(slug: str) -> None:
    """Outside a container an agent outlives a killed worker, so this start did not end it."""
    lock = store.lock(slug)
    try:
        if lock.acquire(wait=False) and (record := store.load(slug)):
            store.save(msgspec.structs.replace(record, boot=boot.current()))
    finally:
        lock.release()
