"""What agents' screens show, and since when they have stood still.

tmux knows when a window last had output. That misses an agent that keeps redrawing the same
screen, so ticks also keep a checksum of each.
"""

import os
import time
import zlib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from groundcrew import files, places
from groundcrew.config.model import Config
from groundcrew.locks import Lock
from groundcrew.run.record import Record, Stored
from groundcrew.session import tmux
from groundcrew.session.presence import Session

LAST_LINES = 5

# tmux refuses a command line near 16 KB.
_PANES_A_CALL = 100
_SAMPLES_A_QUIET_TIME = 10


class Stillness(msgspec.Struct, frozen=True):
    since: float
    screen: str


class _Sample(Stored):
    checksum: int
    since: float
    taken_at: float


class _File(Stored):
    version: Literal[1]
    samples: dict[str, _Sample]  # by slug


def capture(sessions: Iterable[Session]) -> dict[str, str]:
    """By slug. A session that ends meanwhile is left out."""
    wanted = list(sessions)
    screens: dict[str, str] = {}
    for start in range(0, len(wanted), _PANES_A_CALL):
        batch, end = wanted[start : start + _PANES_A_CALL], f"end{os.urandom(8).hex()}"
        commands: list[str] = []
        for session in batch:
            target = _pane(session).id
            commands += ("capture-pane", "-p", "-t", target, ";", "display-message", "-p", end, ";")
        with suppress(tmux.TmuxError):
            shown = tmux.call(*commands[:-1]).split(f"{end}\n")
            screens |= {s.slug: text.rstrip() for s, text in zip(batch, shown, strict=False)}
    return screens


def last_lines(screen: str) -> list[str]:
    """Without those that only draw a box."""
    lines = [line.rstrip() for line in screen.split("\n") if any(map(str.isalnum, line))]
    return lines[-LAST_LINES:]


def quiet_seconds(config: Config) -> float:
    return config.settings.orchestrator.quiet_after_milliseconds / 1000


def find_quiet(
    config: Config, records: Iterable[Record], sessions: Mapping[str, Session]
) -> dict[str, Stillness]:
    """The agents that are quiet, by slug. Writes nothing."""
    long_ago = time.time() - quiet_seconds(config)
    working = _at_work(records, sessions, launched_before=long_ago)
    samples = _load() if working else {}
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


def sample(config: Config, records: Iterable[Record], sessions: Mapping[str, Session]) -> None:
    now = time.time()
    due = now - quiet_seconds(config) / _SAMPLES_A_QUIET_TIME
    working, lock = _at_work(records, sessions, launched_before=due), Lock("screens")
    if not working or not lock.acquire(wait=False):
        return
    try:
        samples = {slug: kept for slug, kept in _load().items() if slug in sessions}
        stale = [sessions[s] for s in working if s not in samples or samples[s].taken_at <= due]
        for slug, screen in capture(stale).items():
            since = _still_since(working[slug], sessions[slug], screen, samples.get(slug))
            samples[slug] = _Sample(checksum=_checksum(screen), since=since, taken_at=now)
        if stale:
            files.write_json(_path(), _File(version=1, samples=samples), durable=False)
    finally:
        lock.release()


def _at_work(
    records: Iterable[Record], sessions: Mapping[str, Session], *, launched_before: float
) -> dict[str, Record]:
    running = {record.slug: record for record in records if record.state == "running"}
    return {
        slug: record
        for slug, record in running.items()
        if slug in sessions and sessions[slug].alive and record.launched_at <= launched_before
    }


def _still_since(record: Record, session: Session, screen: str, seen: _Sample | None) -> float:
    if seen and seen.checksum == _checksum(screen) and seen.since >= record.launched_at:
        return seen.since
    if seen and seen.taken_at >= _last_output(session):
        return time.time()  # it changed after tmux was asked
    return max(_last_output(session), record.launched_at)


def _last_output(session: Session) -> float:
    return _pane(session).active_at + 1  # tmux rounds down to the second


def _pane(session: Session) -> tmux.Pane:
    return session.agent_pane or session.panes[0]


def _checksum(screen: str) -> int:
    return zlib.crc32(screen.encode())


def _load() -> dict[str, _Sample]:
    stored = files.read_json(_path(), _File)
    return stored.samples if stored else {}


def _path() -> Path:
    return places.state_home() / "screens.json"
