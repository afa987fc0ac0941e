"""What agents' screens show, and since when they have stood still.

tmux knows when a window last had output. That misses an agent that keeps redrawing the same
screen, so ticks also keep a checksum of each.
"""

import time
import zlib
from collections.abc import Iterable, Mapping

import msgspec

from groundcrew.config.model import Config
from groundcrew.foundation.files import Stored, Table
from groundcrew.foundation.locks import Lock
from groundcrew.session import tmux
from groundcrew.session.presence import Session

LAST_LINES = 8

_SAMPLES_A_QUIET_TIME = 10


class Stillness(msgspec.Struct, frozen=True):
    since: float
    screen: str


class _Sample(Stored):
    checksum: int
    since: float
    taken_at: float


_SAMPLES = Table("screens.json", "samples", _Sample, durable=False)  # by slug


def capture(sessions: Iterable[Session]) -> dict[str, str]:
    """By slug. A session that ends meanwhile is left out."""
    slugs = {_pane(session).id: session.slug for session in sessions}
    return {slugs[pane]: screen for pane, screen in tmux.capture(list(slugs)).items()}


def last_lines(screen: str) -> list[str]:
    from groundcrew.foundation import excerpts

    return excerpts.of_screen(screen, LAST_LINES)


def quiet_seconds(config: Config) -> float:
    return config.settings.orchestrator.quiet_after_milliseconds / 1000


def find_quiet(
    config: Config, launched: Mapping[str, float], sessions: Mapping[str, Session]
) -> dict[str, Stillness]:
    """`launched` says when each agent at work began, by slug. Writes nothing."""
    long_ago = time.time() - quiet_seconds(config)
    working = {slug: began for slug, began in launched.items() if began <= long_ago}
    samples = _SAMPLES.load() if working else {}
    suspects = [
        sessions[slug]
        for slug in working
        if _last_output(sessions[slug]) <= long_ago
        or (slug in samples and samples[slug].since <= long_ago)
    ]
    quiet = {}
    for slug, screen in capture(suspects).items():
        since = _still_since(working[slug], sessions[slug], screen, samples.get(slug))
        if since <= long_ago:
            quiet[slug] = Stillness(since, screen)
    return quiet


def sample(config: Config, launched: Mapping[str, float], sessions: Mapping[str, Session]) -> None:
    now = time.time()
    due = now - quiet_seconds(config) / _SAMPLES_A_QUIET_TIME
    working = {slug: began for slug, began in launched.items() if began <= due}
    lock = Lock("screens")
    if not working or not lock.acquire(wait=False):
        return
    try:
        samples = {slug: kept for slug, kept in _SAMPLES.load().items() if slug in sessions}
        stale = [sessions[s] for s in working if s not in samples or samples[s].taken_at <= due]
        for slug, screen in capture(stale).items():
            since = _still_since(working[slug], sessions[slug], screen, samples.get(slug))
            samples[slug] = _Sample(checksum=_checksum(screen), since=since, taken_at=now)
        if stale:
            _SAMPLES.save(samples)
    finally:
        lock.release()


def _still_since(launched_at: float, session: Session, screen: str, seen: _Sample | None) -> float:
    if seen and seen.checksum == _checksum(screen) and seen.since >= launched_at:
        return seen.since
    if seen and seen.taken_at >= _last_output(session):
        return time.time()  # it changed after tmux was asked
    return max(_last_output(session), launched_at)


def _last_output(session: Session) -> float:
    return _pane(session).active_at + 1  # tmux rounds down to the second


def _pane(session: Session) -> tmux.Pane:
    return session.agent_pane or session.panes[0]


def _checksum(screen: str) -> int:
    return zlib.crc32(screen.encode())
