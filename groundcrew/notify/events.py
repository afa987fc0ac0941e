"""Notices what a person should hear of: a task that completes, or an agent that dies or stops.

Commands only put notices in a folder. The minder, a process of its own, runs `notify` on them,
so a slow command holds nothing up and a crash of crew loses nothing.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from groundcrew.config.model import Config
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.log import Log
from groundcrew.notify import notices
from groundcrew.notify.summons import summon_minder
from groundcrew.run import health
from groundcrew.run.record import Record
from groundcrew.run.snapshot import Snapshot, cause_of_death
from groundcrew.session import screens
from groundcrew.session.folder import SessionFolder


def on_tick(config: Config, snapshot: Snapshot) -> None:
    with never_failing():
        look(config, snapshot)
        if snapshot.launch_times or (config.settings.notify and may_have_news(snapshot)):
            summon_minder(config)


def on_change(config: Config, record: Record) -> None:
    """For a run that was just launched or completed, so that nothing waits for a tick."""
    with never_failing():
        if record.is_complete and config.settings.notify:
            box = notices.Box(config)
            box.put(notices.completed(record))
            _put_halts(box)
        summon_minder(config)


def on_limit(config: Config, record: Record) -> None:
    if config.settings.notify:
        notices.Box(config).put(notices.paused(record))


def look(config: Config, snapshot: Snapshot) -> None:
    screens.sample(config, snapshot.launch_times, snapshot.sessions)
    if not config.settings.notify:
        return
    box = notices.Box(config)
    quiet = screens.find_quiet(config, snapshot.may_be_quiet, snapshot.sessions)
    for slug, record in snapshot.records.items():
        match snapshot.confirmed_condition_of(record):
            case "complete":
                box.put(notices.completed(record))
            case "dead":
                lines = screens.last_lines(SessionFolder(slug).last_screen())
                box.put(notices.died(record, cause_of_death(record), lines))
            case "running" if trouble := snapshot.trouble_of(record):
                box.put(notices.stalled(record, trouble))
            case "running" if (doing := snapshot.activity_of(record)) and doing.explains_stillness:
                box.put(notices.held_up(record, doing))
            case "running" if still := quiet.get(slug):
                box.put(notices.quiet(record, still.since, screens.last_lines(still.screen)))
            case "running" | "provisioning" | "unknown" | "paused" | "ending":
                pass
    current = {record.run_id for record in snapshot.records.values()}
    box.forget_all_but(current | {notices.OF_A_HALT} if _put_halts(box) else current)


def _put_halts(box: notices.Box) -> bool:
    """Says whether there are any. A tick's snapshot is from before its own claims and launches."""
    halts = list(health.halts(health.failures()))
    for halt in halts:
        box.put(notices.halted(halt))
    return bool(halts)


def may_have_news(snapshot: Snapshot) -> bool:
    def may_bring_news(record: Record) -> bool:
        match snapshot.condition_of(record):
            case "running" | "dead" | "unknown":
                return not notices.death_is_told(record)
            case "provisioning" | "paused" | "ending" | "complete":
                return False

    return bool(notices.waiting()) or any(map(may_bring_news, snapshot.records.values()))


@contextmanager
def never_failing() -> Iterator[None]:
    try:
        yield
    except (OSError, CrewError) as error:
        Log("dispatch").warn("attention_failed", f"cannot watch the agents: {describe(error)}")
