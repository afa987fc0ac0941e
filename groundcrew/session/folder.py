"""A session's private files: what its launch reads, and what its wrapper leaves behind."""

import os
import re
import signal
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew.foundation import files, places, untrusted
from groundcrew.foundation.places import Below

_TOLD_TO_END = (128 + signal.SIGHUP, 128 + signal.SIGTERM)


class Exit(msgspec.Struct, frozen=True):
    status: int
    after_seconds: float


class SessionFolder:
    wrapper = Below("wrapper.sh")
    environment = Below("environment.sh")
    agent_script = Below("agent.sh")
    bin = Below("bin")
    started = Below("started")
    # A FIFO that the wrapper keeps open. Unlike its pid, no later process can inherit it.
    lifeline = Below("lifeline")
    exit_status = Below("exit-status")
    # There if the wrapper itself got SIGTERM, as everything does in a shutdown.
    signalled = Below("signalled")
    screen = Below("last-screen")
    hook_output = Below("hook-output")
    # What the agent reports of itself: see `signs.py`.
    signs = Below("signs")
    whereabouts = Below("whereabouts.json")
    # Holds the checkout in which `verify` runs.
    check = Below("check")
    check_errors = Below("check-errors")

    def __init__(self, slug: str) -> None:
        self.path = places.session_folder(slug)

    def has_started(self, run_id: str) -> bool:
        return _read(self.started).split()[:1] == [run_id]

    def wrapper_pid(self) -> int | None:
        whole = re.fullmatch(r"\S+ ([0-9]{1,9})\n", _read(self.started))
        return int(whole[1]) if whole else None

    def exit(self) -> Exit | None:
        """None while the agent runs, and if the whole session was killed from outside."""
        with suppress(OSError, ValueError):
            lived = self.exit_status.stat().st_mtime - self.started.stat().st_mtime
            return Exit(int(_read(self.exit_status)), lived)
        return None

    def ended_by_itself(self) -> bool:
        """Of an agent that has gone: whether it did so with no word from outside."""
        ended = self.exit()
        return not (ended is None or ended.status in _TOLD_TO_END or self.signalled.exists())

    def has_exited(self) -> bool:
        return _read(self.exit_status).strip().isdecimal()

    def last_screen(self) -> str:
        return _read(self.screen).rstrip()

    def has_live_agent(self) -> bool:
        """Whatever tmux says."""
        try:
            os.close(os.open(self.lifeline, os.O_WRONLY | os.O_NONBLOCK))
        except OSError:
            return False
        return self.lifeline.is_fifo() and not self.has_exited()

    def misfits(self) -> list[Path]:
        """Its files that are of the wrong type."""
        plain = (self.wrapper, self.environment, self.agent_script, self.bin / "crew")
        notes = (self.started, self.exit_status, self.signalled, self.screen, self.check_errors)
        is_right = dict.fromkeys((*plain, *notes), Path.is_file)
        is_right |= {self.bin: Path.is_dir, self.check: Path.is_dir, self.lifeline: Path.is_fifo}
        return [path for path, test in is_right.items() if os.path.lexists(path) and not test(path)]

    def make_ready(self) -> None:
        """For a new launch."""
        self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if os.listdir(self.path):
            notes = (self.started, self.exit_status, self.signalled, self.screen)
            for file in (*self.misfits(), *notes, self.lifeline, self.signs, self.whereabouts):
                untrusted.delete(file)
        os.mkfifo(self.lifeline, 0o600)
        self.signs.mkdir(mode=0o700)

    def remove(self) -> bool:
        """Says whether there was anything."""
        if not os.path.lexists(self.path):
            return False
        untrusted.delete(self.path)
        return True


def _read(file: Path) -> str:
    return files.read(file).decode(errors="replace")
