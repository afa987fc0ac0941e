"""A person's terminal: a shell in a tmux server of its own, to type into and to look at."""

import os
import shlex
import shutil
from collections.abc import Mapping, Sequence

import pytest

from .files import write_launcher
from .host import Host
from .programs import Program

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

    def __init__(self, host: Host, programs: Mapping[str, Program]) -> None:
        self._host = host
        self._programs = programs
        self._open = False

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
        self.type(f"{preamble}; clear\n")
        host.expect.equal("the terminal", self.screen, PROMPT)

    def run(self, program: Program, arguments: Sequence[str]) -> None:
        self.type(f"{shlex.join([program.name, *arguments])}\n")

    def type(self, text: str) -> None:
        if not self._open:
            self.open()
        self._tmux("send-keys", "-H", *text.replace("\n", "\r").encode().hex(" ").split())

    def press(self, key: str) -> None:
        self._tmux("send-keys", key)

    def screen(self) -> str:
        return self._tmux("capture-pane", "-p", "-J").strip()

    def _tmux(self, *arguments: str) -> str:
        return self._host.run("tmux", "-L", "terminal", "-f", "/dev/null", *arguments).stdout
