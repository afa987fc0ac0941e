"""Events for the `notify` command, each kept as a file whose name makes it happen only once.

It is in `waiting/` until the minder takes it, and in `told/` from then on.
"""

import os
import time
import zlib
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path
from typing import Literal

import msgspec

from groundcrew.config.model import Config
from groundcrew.foundation import clock, files, names, places, untrusted
from groundcrew.foundation.files import Stored
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.text import one_line, printable
from groundcrew.run.activity import Activity, Kind
from groundcrew.run.checks import Check
from groundcrew.run.ending import Outcome
from groundcrew.run.health import FAILURES_TO_HALT, Halt
from groundcrew.run.record import Artifact, Record

EventName = (
    Literal["completed", "died", "paused", "quiet", "stalled", "halted", "pull-request"] | Kind
)

# Far longer than any process holds on to a record that has since been deleted.
_KEPT_SECONDS = 24 * 3600
# Stands where a run's id does in a notice's name.
OF_A_HALT = "halt"


class Notice(Stored, kw_only=True):
    version: Literal[1]
    event: EventName
    ts: str
    task_id: str
    run_id: str
    title: str
    # One line, for a person to read.
    summary: str
    outcome: Outcome | None = None
    message: str | None = None
    artifacts: list[Artifact] | None = None
    commits: dict[str, str] | None = None
    checks: list[Check] | None = None
    # What is halted: its `kind` and `name`.
    halted: dict[str, str] | None = None
    last_lines: list[str] | None = None
    until: str | None = None


class Occasion(msgspec.Struct, frozen=True):
    """A notice, and the name that it has whichever process notices it."""

    name: str
    notice: Notice


def completed(record: Record) -> Occasion:
    said = f": {record.message}" if record.message else ""
    seen = " with no commits" if record.is_empty_delivery else ""
    if record.commits and record.checks:
        verified = {(it.repo, it.commit) for it in record.checks if it.passed}
        seen = " and verified" if verified.issuperset(record.commits.items()) else ""
    notice = _notice(record, "completed", f"{record.outcome}{seen}{said}", record.completed_at)
    notice.commits, notice.checks = record.commits, record.latest_checks or None
    notice.outcome, notice.message = record.outcome, record.message
    notice.artifacts = record.artifacts
    return Occasion(_name(record, "completed"), notice)


def died(record: Record, cause: str, lines: list[str]) -> Occasion:
    notice = _notice(record, "died", f"died ({cause})", clock.now())
    notice.last_lines = [printable(line) for line in lines]
    return Occasion(_name(record, "died", record.launched_at), notice)


def paused(record: Record) -> Occasion:
    notice = _notice(record, "paused", f"is paused, since {record.at_limit}", clock.now())
    notice.message = record.at_limit
    return Occasion(_name(record, "paused", record.launched_at), notice)


def quiet(record: Record, since: float, lines: list[str]) -> Occasion:
    notice = _notice(record, "quiet", "is quiet, and may be waiting for you", clock.now())
    notice.last_lines = [printable(line) for line in lines]
    return Occasion(_name(record, "quiet", since), notice)


def stalled(record: Record, trouble: str) -> Occasion:
    """Not at each turn, or a person who has attached would hear of their every answer."""
    notice = _notice(record, "stalled", f"needs you: {trouble}", clock.now())
    notice.message = trouble
    asked = record.latest("feedback")
    since = max(record.launched_at, clock.epoch(asked.ts) if asked else 0)
    return Occasion(_name(record, f"stalled{zlib.crc32(trouble.encode())}", since), notice)


def of_pull_request(record: Record, occasion: str, what: str) -> Occasion:
    notice = _notice(record, "pull-request", f"needs you: {what}", clock.now())
    notice.message = printable(what)
    return Occasion(_name(record, f"pull{zlib.crc32(occasion.encode())}"), notice)


def held_up(record: Record, activity: Activity) -> Occasion:
    until = f" until {clock.local(activity.until)}" if activity.until else ""
    said = f": {activity.detail}" if activity.detail else ""
    what = f"is {activity.kind.replace('-', ' ')}{until}{said}"
    notice = _notice(record, activity.kind, what, clock.now())
    notice.message = activity.detail and printable(activity.detail)
    notice.until = clock.stamp(activity.until) if activity.until else None
    return Occasion(_name(record, activity.kind, activity.since), notice)


def halted(halt: Halt) -> Occasion:
    """It is of no one run. Failures that come after the halt are no news."""
    cause = halt.streak[FAILURES_TO_HALT - 1]
    notice = Notice(
        version=1,
        event="halted",
        ts=clock.now(),
        task_id=cause.task_id,
        run_id="",
        title="",
        summary=one_line(halt.report)[:300],
        message=halt.report,
        halted={"kind": halt.kind, "name": halt.name},
    )
    which = names.file_stem(f"{halt.kind} {halt.name}")
    return Occasion(f"{OF_A_HALT}-{which}-{cause.launched_at * 1000:.0f}.json", notice)


def death_is_told(record: Record) -> bool:
    return (_folder("told") / _name(record, "died", record.launched_at)).exists()


class Box:
    def __init__(self, config: Config) -> None:
        self._told = set(files.names_in(_folder("told")))
        # Turning `notify` on must not announce every task that was ever completed.
        opened = _folder("opened")
        self._opened_at = files.read_json(opened, float) or config.file.stat().st_mtime
        if not opened.exists():
            files.write_json(opened, self._opened_at)

    def put(self, occasion: Occasion) -> None:
        if occasion.name in self._told or clock.epoch(occasion.notice.ts) < self._opened_at:
            return
        with Lock("notices"):
            if not (_folder("told") / occasion.name).exists():
                files.write_json(_folder("waiting") / occasion.name, occasion.notice)

    def forget_all_but(self, run_ids: Collection[str]) -> None:
        for name in self._told:
            file = _folder("told") / name
            with suppress(FileNotFoundError):
                gone = name.partition("-")[0] not in run_ids
                if gone and time.time() - file.stat().st_mtime > _KEPT_SECONDS:
                    untrusted.delete(file)


def waiting() -> list[str]:
    return files.names_in(_folder("waiting"))


def take(name: str) -> Notice | None:
    """It counts as told from here on, so a command that fails or hangs is not run on it again."""
    told = _folder("told") / name
    told.parent.mkdir(mode=0o700, exist_ok=True)
    with Lock("notices"):
        os.replace(_folder("waiting") / name, told)
    notice = files.read_json(told, Notice)
    if notice is None:  # it is damaged, so the next look makes it again
        untrusted.delete(told)
    return notice


def _notice(record: Record, event: EventName, what: str, ts: str) -> Notice:
    return Notice(
        version=1,
        event=event,
        ts=ts,
        task_id=record.task_id,
        run_id=record.run_id,
        title=record.title,
        summary=one_line(f"{record.task_id} {what}")[:300],
    )


def _name(record: Record, event: str, moment: float = 0) -> str:
    return f"{record.run_id}-{event}-{moment * 1000:.0f}.json"


def _folder(name: str) -> Path:
    return places.state_home() / "notices" / name
