"""Starts the minder, unless there is one."""

import subprocess

from groundcrew.config.model import Config
from groundcrew.foundation import process
from groundcrew.foundation.locks import Lock
from groundcrew.run import hook_notes
from groundcrew.session import lineage

MINDER_LOCK = "minder"

# With nothing to deliver, it leaves the processor to the agents that are starting.
_HEAD_START_SECONDS = 3
# Limits and nudges must not end with a minder that is killed, as for lack of memory.
_AGAIN_IF_KILLED = 'while "$@"; [ $? -gt 128 ]; do sleep 1; done'


def summon_minder(config: Config) -> None:
    lock = Lock(MINDER_LOCK)
    if not lock.acquire(wait=False):
        return
    lineage.leave()
    delay = "" if config.settings.notify else f"sleep {_HEAD_START_SECONDS}; "
    with lock.handing_over() as descriptor:
        minder = process.own_python("-m", "groundcrew.minder", str(config.file), str(descriptor))
        subprocess.Popen(
            ["/bin/sh", "-c", delay + _AGAIN_IF_KILLED, "sh", *minder],
            cwd=config.file.parent,
            env=lineage.environment_of_no_agent(hook_notes.VARIABLE),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
            pass_fds=[descriptor],
            start_new_session=True,
        )
