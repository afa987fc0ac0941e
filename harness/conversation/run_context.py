"""Where one run takes place: its folders, its environment and its processes."""

import contextlib
import os
import secrets
import tempfile
import threading
import time
from collections.abc import Iterable
from pathlib import Path

import psutil

from ..world.processes import with_variable
from .config import Agent

RUN_ID_VARIABLE = "CREWSPEC_RUN_ID"
TERMINATE_SECONDS = 2


class RunContext(contextlib.ExitStack):
    """Closing it ends every process that the run started."""

    def __init__(self, agent: Agent, number: int, interrupted: threading.Event) -> None:
        super().__init__()
        self.settings = agent.settings
        self.config_folder = agent.folder
        self.folder = agent.folder
        self.number = number
        self.interrupted = interrupted
        self.run_id = secrets.token_hex(6)
        scratch = tempfile.TemporaryDirectory(prefix="crewspec-", ignore_cleanup_errors=True)
        self.scratch = Path(self.enter_context(scratch)).resolve()
        self.environment = {
            **os.environ,
            **{name: str(value) for name, value in agent.settings.environment.items()},
            RUN_ID_VARIABLE: self.run_id,
            "CREWSPEC_RUN_NUMBER": str(number),
            "CREWSPEC_SCRATCH": str(self.scratch),
            "CREWSPEC_FOLDER": str(agent.folder),
        }
        self.callback(lambda: end_processes(with_variable(RUN_ID_VARIABLE, self.run_id)))


def end_processes(processes: Iterable[psutil.Process]) -> None:
    """Ask first, so that a wrapper such as `docker run` can pass the request on."""
    remaining = list(processes)
    for end in (psutil.Process.terminate, psutil.Process.kill):
        for process in remaining:
            with contextlib.suppress(psutil.Error):
                end(process)
        deadline = time.monotonic() + TERMINATE_SECONDS
        while (remaining := list(filter(_is_alive, remaining))) and time.monotonic() < deadline:
            time.sleep(0.01)


def _is_alive(process: psutil.Process) -> bool:
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.Error:
        return False
