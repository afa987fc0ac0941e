"""A person's terminal: a shell in a tmux server of its own, to type into and to look at."""

import os
import shlex
import shutil
from collections.abc import Sequence

import pytest

from .files import write_whole
from .world import World

PROMPT = "ready>"
ROWS = 30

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


class Desk:
    """Its shell has the crew under test on its PATH, as `crew`."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._open = False

    def open(self, shell: str = "sh", columns: int = 80) -> None:
        world = self._world
        if not shutil.which(shell, path=world.env["PATH"]):
            pytest.skip(f"{shell} is not installed")
        crew = world.root / "desk" / "crew"
        write_whole(crew, f'#!/bin/sh\nexec {shlex.join(world.crew.command)} "$@"\n', mode=0o755)
        path = shlex.quote(os.pathsep.join([str(crew.parent), world.env["PATH"]]))
        command, preamble = SHELLS[shell]
        start = f"cd {shlex.quote(str(world.cwd))}; exec env -u TMUX PATH={path} {command}"
        self._tmux("-u", "new-session", "-d", "-x", str(columns), "-y", str(ROWS), start)
        self._open = True
        self.type(f"{preamble}; clear\n")
        world.expect.equal("the terminal", self.screen, PROMPT)

    def run_crew(self, arguments: Sequence[str]) -> None:
        self.type(f"{shlex.join(['crew', *arguments])}\n")

    def type(self, text: str) -> None:
        if not self._open:
            self.open()
        self._tmux("send-keys", "-H", *text.replace("\n", "\r").encode().hex(" ").split())

    def press(self, key: str) -> None:
        self._tmux("send-keys", key)

    def screen(self) -> str:
        return self._tmux("capture-pane", "-p", "-J").strip()

    def sessions_shown(self) -> list[str]:
        """The sessions of crew's tmux server that some terminal is attached to."""
        listed = self._world.tmux.run("list-clients", "-F", "#{client_session}", check=False)
        return listed.splitlines()

    def _tmux(self, *arguments: str) -> str:
        return self._world.run("tmux", "-L", "desk", "-f", "/dev/null", *arguments).stdout


@pytest.fixture
def desk(world: World) -> Desk:
    return Desk(world)
