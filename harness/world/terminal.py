"""A person's terminal: a shell in a tmux server of its own, to type into and to look at."""

import os
import shlex
import shutil
from collections.abc import Mapping, Sequence

import pytest

from .commands import Commands, Result
from .files import write_launcher
from .host import Host
from .matchers import MENTIONS_ALL, MENTIONS_ANY
from .programs import Program
from .subject import Subject

PROMPT = "ready>"
COLUMNS, ROWS = 80, 30

#: How each shell starts without anyone's start-up files, and what it is told first.
SHELLS = {
    "sh": ("sh", f"PS1='{PROMPT} '"),
    "bash": ("bash --norc --noprofile", f"PS1='{PROMPT} '"),
    "zsh": ("zsh -f", f"autoload -U compinit; compinit -u -D; PS1='{PROMPT} '"),
    "fish": (
        "fish --no-config",
        f"set fish_autosuggestion_enabled 0; function fish_prompt; echo '{PROMPT} '; end",
    ),
}


class Terminal:
    """Its shell has the programs under test on its PATH, by their names."""

    def __init__(self, host: Host, programs: Mapping[str, Program], commands: Commands) -> None:
        self._host = host
        self._programs = programs
        self._commands = commands
        self._open = False
        self._screens_seen: set[str] = set()

    def open(self, shell: str = "sh") -> None:
        host = self._host
        if not shutil.which(shell, path=host.env["PATH"]):
            pytest.skip(f"{shell} is not installed")
        launchers = host.root / "terminal-bin"
        for name, program in self._programs.items():
            write_launcher(launchers / name, program.command)
        path = shlex.quote(os.pathsep.join([str(launchers), host.env["PATH"]]))
        command, preamble = SHELLS[shell]
        start = f"cd {shlex.quote(str(host.cwd))}; exec env -u TMUX PATH={path} {command}"
        self._tmux("-u", "new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), start)
        self._open = True
        self._send(f"{preamble}; clear\n")
        host.expect.equal("the terminal", self.screen, PROMPT)
        self._screens_seen = {PROMPT}

    def run(self, program: Program, arguments: Sequence[str]) -> None:
        self.type(f"{shlex.join([program.name, *arguments])}\n")

    def type(self, text: str) -> None:
        self._before_input(text.strip())
        self._send(text)

    def press(self, key: str) -> None:
        self._before_input(key)
        self._tmux("send-keys", key)

    def screen(self) -> str:
        screen = self._tmux("capture-pane", "-p", "-J").strip()
        self._screens_seen.add(screen)
        return screen

    def subject(self) -> Subject:
        return Subject(self._host, "the screen", self.screen, can_lose=True)

    def shows(self, phrases: Sequence[str]) -> None:
        Subject(self._host, "the terminal", self.screen).has(MENTIONS_ALL, phrases)

    def stops_showing(self, phrases: Sequence[str]) -> None:
        """What it never showed, as with a misspelling, it cannot stop showing."""
        host = self._host
        Subject(host, "the terminal", self.screen).lacks(MENTIONS_ANY, phrases, wait=True)
        earlier = "\n\n".join(sorted(self._screens_seen))
        name = "what the terminal showed at an earlier step"
        Subject(host, name, lambda: earlier, lambda: True).has(MENTIONS_ALL, phrases)

    def _before_input(self, typed: str) -> None:
        if not self._open:
            self.open()
        self.screen()
        self._commands.add(Result([typed], checked_by="the terminal shows"))

    def _send(self, text: str) -> None:
        self._tmux("send-keys", "-H", *text.replace("\n", "\r").encode().hex(" ").split())

    def _tmux(self, *arguments: str) -> str:
        return self._host.run("tmux", "-L", "terminal", "-f", "/dev/null", *arguments).stdout
