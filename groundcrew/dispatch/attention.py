"""Notices what a person should hear of: a task that completes, an agent that dies or goes quiet.

Commands only put notices in a folder. The lookout, a process of its own, runs `notify` on them,
so a slow command holds nothing up and a crash of crew loses nothing.
"""

import os
import subprocess
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager

from groundcrew import process
from groundcrew.config.model import Config
from groundcrew.dispatch import notices, screens
from groundcrew.errors import CrewError, describe
from groundcrew.locks import Lock
from groundcrew.log import Log
from groundcrew.run import ledger, store
from groundcrew.run.record import AGENT_ENDED, Record
from groundcrew.session.folder import SessionFolder
from groundcrew.session.presence import Session

LOOKOUT_LOCK = "lookout"

# An agent's `crew done` may start the lookout, which then serves every task.
_OF_ONE_SESSION = ("GROUNDCREW_WORKSPACE", "GROUNDCREW_TASK_ID", "TMUX_PANE")


def attend(config: Config, records: Collection[Record], sessions: Mapping[str, Session]) -> None:
    """For each tick. `records` were read before `sessions`."""
    with never_failing():
        look(config, records, sessions)
        if config.settings.notify and needs_lookout(records):
            _post_lookout(config)


def announce(config: Config, record: Record) -> None:
    """For a run that was just launched or completed, so that nothing waits for a tick."""
    if config.settings.notify:
        with never_failing():
            if record.state == "complete":
                notices.Box(config).put(notices.completed(record))
            _post_lookout(config)


def look(config: Config, records: Collection[Record], sessions: Mapping[str, Session]) -> None:
    screens.sample(config, records, sessions)
    if not config.settings.notify:
        return
    box = notices.Box(config)
    for record in records:
        if record.state == "complete":
            box.put(notices.completed(record))
        elif is_dead(record, sessions.get(record.slug)):
            lines = screens.last_lines(SessionFolder(record.slug).last_screen())
            box.put(notices.died(record, cause_of_death(record), lines))
    quiet = screens.find_quiet(config, records, sessions)
    for record in records:
        if still := quiet.get(record.slug):
            box.put(notices.quiet(record, still.since, screens.last_lines(still.screen)))
    box.forget_all_but({record.run_id for record in records})


def needs_lookout(records: Collection[Record]) -> bool:
    return bool(notices.waiting()) or any(
        record.state == "running" and not notices.death_is_told(record) for record in records
    )


def is_dead(record: Record, session: Session | None) -> bool:
    """Takes no lock, so it looks again: a command may have ended the session on purpose."""
    if record.state != "running" or (session and session.alive):
        return False
    if not record.known_dead and store.lock(record.slug).is_held():
        return False
    if store.load(record.slug) != record:
        return False
    try:
        return ledger.load(record.task_id).ending_of(record) is None
    except CrewError:
        return True


def cause_of_death(record: Record) -> str:
    if ended := SessionFolder(record.slug).exit():
        return f"exit status {ended.status}"
    noted = record.latest(AGENT_ENDED) if record.known_dead else None
    return (noted and noted.detail) or "its session was killed"


@contextmanager
def never_failing() -> Iterator[None]:
    try:
        yield
    except (OSError, CrewError) as error:
        Log("dispatch").warn("attention_failed", f"cannot watch the agents: {describe(error)}")


def _post_lookout(config: Config) -> None:
    if Lock(LOOKOUT_LOCK).is_held():
        return
    subprocess.Popen(
        process.own_python("-m", "groundcrew.dispatch.lookout", str(config.file)),
        cwd=config.file.parent,
        env={key: value for key, value in os.environ.items() if key not in _OF_ONE_SESSION},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    )
