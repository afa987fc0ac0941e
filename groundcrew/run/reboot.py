"""Tells an agent that went down with the machine from one that died by itself."""

from contextlib import suppress

import msgspec

from groundcrew.foundation import boot, clock
from groundcrew.run import store
from groundcrew.run.record import AGENT_ENDED, Record
from groundcrew.session.folder import SessionFolder

# A shutdown signals agents first, and by default systemd waits this long for them.
SHUTDOWN_SECONDS = 90


def has_ended(dead: Record) -> bool:
    """Whether a reboot is why the run is dead."""
    now = dead.boot and boot.current()
    if not (dead.boot and now and boot.is_another(dead.boot, now)):
        return False
    return not SessionFolder(dead.slug).ended_by_itself()


def is_ruled_out(dead: Record, this_boot: str | None, now: float) -> bool:
    """Whether the machine has outlived the agent by more than a shutdown takes."""
    noted = dead.latest(AGENT_ENDED) if dead.known_dead else None
    if noted is None or dead.boot is None or this_boot is None:
        return False
    if boot.is_another(dead.boot, this_boot):
        return False
    return now - clock.epoch(noted.ts) > SHUTDOWN_SECONDS


def rule_out(dead: Record) -> None:
    """So that no later reboot brings back an agent that somebody had killed."""
    lock = store.lock(dead.slug)
    with suppress(OSError):  # the next look tries again
        if lock.acquire(wait=False) and store.load(dead.slug) == dead:
            store.save(msgspec.structs.replace(dead, boot=None))
    lock.release()
