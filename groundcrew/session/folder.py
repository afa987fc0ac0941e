"""A session's private files: what its launch reads, and what its wrapper leaves behind."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew.foundation import places, untrusted


class Exit(msgspec.Struct, frozen=True):
    status: int
    after_seconds: float


def home() -> Path:
    return places.state_home() / "sessions"


class _File:
    """Its path is put together only when asked for: a tick looks at every session's folder."""

    def __init__(self, name: str) -> None:
        self._name = name

    def __get__(self, folder: "SessionFolder", owner: type) -> Path:
        return folder.path / self._name


class SessionFolder:
    wrapper = _File("wrapper.sh")
    environment = _File("environment.sh")
    agent_script = _File("agent.sh")
    bin = _File("bin")
    started = _File("started")
    # A FIFO that the wrapper keeps open. Unlike its pid, no later process can inherit it.
    lifeline = _File("lifeline")
    exit_status = _File("exit-status")
    screen = _File("last-screen")

    def __init__(self, slug: str) -> None:
        self.path = home() / slug

    def has_started(self, run_id: str) -> bool:
        return _read(self.started).split()[:1] == [run_id]

    def wrapper_pid(self) -> int | None:
        words = _read(self.started).split()
        return int(words[1]) if len(words) == 2 else None

    def exit(self) -> Exit | None:
        """None while the agent runs, and if the whole session was killed from outside."""
        with suppress(OSError, ValueError):
            lived = self.exit_status.stat().st_mtime - self.started.stat().st_mtime
            return Exit(int(_read(self.exit_status)), lived)
        return None

    def last_screen(self) -> str:
        return _read(self.screen).rstrip()

    def has_live_agent(self) -> bool:
        """Whatever tmux says."""
        try:
            os.close(os.open(self.lifeline, os.O_WRONLY | os.O_NONBLOCK))
        except OSError:
            return False
        return not self.exit_status.exists()

    def make_ready(self) -> None:
        """For a new launch."""
        for file in (self.started, self.exit_status, self.screen, self.lifeline):
            file.unlink(missing_ok=True)
        os.mkfifo(self.lifeline, 0o600)

    def remove(self) -> bool:
        """Says whether there was anything."""
        if not os.path.lexists(self.path):
            return False
        untrusted.delete(self.path)
        return True


def _read(file: Path) -> str:
    with suppress(FileNotFoundError):
        return file.read_text(errors="replace")
    return ""
