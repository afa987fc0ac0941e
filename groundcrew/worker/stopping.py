"""Pauses a worker's agents, so that its next start resumes them."""

import os
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import NoReturn

from groundcrew.commands.pause import pause_for_shutdown
from groundcrew.config import load
from groundcrew.config.model import Config
from groundcrew.foundation import log as logs
from groundcrew.foundation import process, worker_lock
from groundcrew.foundation.errors import CrewError, describe
from groundcrew.foundation.locks import Lock
from groundcrew.foundation.parallel import map_parallel
from groundcrew.foundation.text import count, printable
from groundcrew.run import store
from groundcrew.run.record import Record

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

log = logs.Log("run")


def begin(config: Config, lock: Lock) -> NoReturn:
    """Only a new program ends the threads of launches under way, and frees the locks they hold."""
    for number in _SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    process.abandon_children()
    with lock.handing_over() as descriptor:
        os.set_inheritable(descriptor, True)
        argv = process.own_python("-m", __name__, str(config.file), str(descriptor))
        os.execv(argv[0], argv)


def _pause_all(config: Config) -> bool:
    """All at once, since a command that is busy with one run must not use up the others' time."""
    records = [it for it in store.load_all().records.values() if not it.is_complete]
    results = map_parallel(lambda record: _pause(config, record), records, limit=len(records))
    paused = count(results.count(True), "agent")
    log.info("worker_stopped", f"Stopped, with {paused} paused until the next start.")
    return None not in results


def _pause(config: Config, record: Record) -> bool | None:
    """Whether there was an agent to pause; None if that failed."""
    try:
        return pause_for_shutdown(config, record)
    except (OSError, CrewError) as error:
        message = f"{record.task_id} could not be paused: {describe(error)}"
        log.warn("pause_failed", message, **record.log_fields)
        return None


def _show(line: logs.Line) -> None:
    if line["level"] != "debug" and (message := line.get("msg")):
        with suppress(OSError):  # a pipe that has gone must not stop the pauses
            print(printable(str(message)), flush=True)


def _main(file: Path, lock: Lock) -> int:
    for number in _SIGNALS:
        signal.signal(number, lambda *_: None)  # not SIG_IGN, which children would inherit
    logs.listen(_show)
    try:
        config, _ = load.or_last_good(file)
        logs.write_to(config.log_file)
        return 0 if _pause_all(config) else 1
    except (OSError, CrewError) as error:
        log.error("pause_failed", f"the agents could not be paused: {describe(error)}")
        return 1
    finally:
        lock.release()


if __name__ == "__main__":
    # Not `sys.exit`, which fails if it cannot flush to a pipe that has gone.
    os._exit(_main(Path(sys.argv[1]), Lock(worker_lock.NAME, inherited=int(sys.argv[2]))))
