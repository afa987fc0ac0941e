"""Decides which follow-ups begin now, and why each of the others waits. It changes nothing."""

from collections.abc import Iterable

from groundcrew.config.model import Config
from groundcrew.dispatch.repairs import CLOSE_AFTER_SECONDS
from groundcrew.foundation import clock
from groundcrew.run import health, usage
from groundcrew.run.record import Record
from groundcrew.run.signs.reading import activity_of
from groundcrew.run.snapshot import Snapshot

LAST_WORDS = "its agent is still ending its turn"


def waits(config: Config, wanting: Iterable[Record], now: Snapshot) -> dict[str, str | None]:
    """By slug, the longest waiting first; None for those that begin. They go ahead of new tasks."""
    slots = config.settings.orchestrator.maximum_in_progress
    free = slots - now.slots_taken - len(now.ended_by_reboot)
    held, found = usage.held_profiles(config, now), {}
    for record in sorted(wanting, key=lambda it: it.completed_at):
        profile = record.agent_profile
        why = found[record.slug] = (
            health.halt_report(profile, now.failures.get(profile, []))
            or (f"profile {profile} {held[profile]}" if profile in held else None)
            or session_objection(record, now)
            or (None if free > 0 else "every slot is taken")
        )
        free -= why in (None, LAST_WORDS)
    return found


def session_objection(record: Record, now: Snapshot) -> str | None:
    """A follow-up closes the session that the last run has left open."""
    session = now.sessions.get(record.slug)
    if session and session.attached:
        return "someone is attached to its session"
    is_recent = now.taken_at - clock.epoch(record.completed_at) < CLOSE_AFTER_SECONDS
    doing = activity_of(record.slug, session) if session and session.alive and is_recent else None
    return LAST_WORDS if doing and doing.kind == "working" else None
