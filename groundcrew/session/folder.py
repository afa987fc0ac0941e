"""A session's private files: what its launch reads, and what its wrapper leaves behind."""

import os
from contextlib import suppress
from pathlib import Path

import msgspec

from groundcrew import places, untrusted


class Exit(msgspec.Struct, frozen=True):
    status: int
    after_seconds: float


class SessionFolder:
    def __init__(self, slug: str) -> None:
        self.path = places.state_home() / "sessions" / slug

    @property
    def wrapper(self) -> Path:
        return self.path / "wrapper.sh"

    @property
    def environment(self) -> Path:
        return self.path / "environment.sh"

    @property
    def agent_script(self) -> Path:
        return self.path / "agent.sh"

    @property
    def bin(self) -> Path:
        return self.path / "bin"

    @property
    def started(self) -> Path:
        return self.path / "started"

    @property
    def exit_status(self) -> Path:
        return self.path / "exit-status"

    @property
    def screen(self) -> Path:
        return self.path / "last-screen"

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

    def forget_last_launch(self) -> None:
        for file in (self.started, self.exit_status, self.screen):
            file.unlink(missing_ok=True)

    def hand_in(self) -> None:
        """Carries a confined agent's last commits to the clones, if its supervisor was killed."""
        from groundcrew.sandbox.folder import SandboxFolder

        if (notes := SandboxFolder(self.path.name).clones).exists():
            from groundcrew.sandbox import clones

            clones.hand_in(notes)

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
