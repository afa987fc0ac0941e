"""A person's terminal, to type into and to look at. It runs one program, or else a shell."""

import os
import shlex
import shutil
import time
from collections.abc import Mapping, Sequence
from pathlib import Path

import pytest

from . import keys
from .commands import Commands, Result
from .files import write_launcher
from .host import Host
from .lines import Lines
from .matchers import MENTIONS_ALL, MENTIONS_ANY
from .on_terminal import RunningOnTerminal
from .polling import Mismatch, Misuse
from .programs import Program
from .shell_syntax import BUILT_INS
from .subject import Subject

PROMPT = "ready>"
SIZE = (30, 80)
CLEAR = r"printf '\033[H\033[2J'"
# Keys that come at once are taken for a paste, and what follows Escape for a part of that key.
AFTER_A_KEY, AFTER_ESCAPE = 0.005, 0.12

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
    def __init__(
        self, host: Host, programs: Mapping[str, Program], commands: Commands, lines: Lines
    ) -> None:
        self._host = host
        self._programs = programs
        self._commands = commands
        self._lines = lines
        self._running: RunningOnTerminal | None = None
        self._is_a_shell = False
        self._screens_seen: set[str] = set()
        #: Whether anything has been typed at a shell.
        self.was_used = False

    def start(
        self, line: str, size: tuple[int, int] | None = None, cwd: Path | None = None
    ) -> None:
        self._running = self._lines.start_on_terminal(line, size or SIZE, cwd)
        self._is_a_shell = False
        self._screens_seen = set()

    def open(self, shell: str = "sh") -> RunningOnTerminal:
        """The shell has the programs under test by their names."""
        host = self._host
        if not shutil.which(shell, path=host.env["PATH"]):
            pytest.skip(f"{shell} is not installed")
        launchers = host.root / "terminal-bin"
        for name, program in self._programs.items():
            write_launcher(launchers / name, program.command)
        env = {**host.env, "PATH": os.pathsep.join([str(launchers), host.env["PATH"]])}
        command, preamble = SHELLS[shell]
        aliases = [f"alias {n}={launchers / n}" for n in BUILT_INS.intersection(self._programs)]
        running = self._running = self._commands.start_on_terminal(
            command.split(), Result([shell]), SIZE, env=env, recorded=False
        )
        running.type("; ".join([preamble, CLEAR, *aliases]) + keys.ENTER)
        host.expect.equal("the terminal", running.screen, PROMPT)
        self._is_a_shell, self._screens_seen = True, {PROMPT}
        return running

    def run(self, program: Program, arguments: Sequence[str]) -> None:
        if not self._is_a_shell:
            self.open()
        self.type(f"{shlex.join([program.name, *arguments])}\n")

    def type(self, text: str) -> None:
        self._ready_for(text.strip()).type(text.replace("\n", keys.ENTER))

    def answer(self, prompt: str, reply: str) -> None:
        if not prompt:
            raise Mismatch("a prompt to wait for, since an empty text is part of everything", "")
        self._ready_for(reply).answer(prompt, reply.replace("\n", keys.ENTER))

    def press(self, key: str) -> None:
        running = self._ready_for(key)
        if (sent := keys.sent_by(key, running.display.wants_application_keys)) is None:
            raise Mismatch("a key, such as a, Down, Enter, Escape or C-c", key)
        running.type(sent)
        time.sleep(AFTER_ESCAPE if sent == keys.ESCAPE else AFTER_A_KEY)

    def screen(self) -> str:
        if not self._running:
            raise Misuse('an earlier step such as: When I run "..." on a terminal', "no terminal")
        screen = self._running.screen()
        self._screens_seen.add(screen)
        return screen

    def subject(self) -> Subject:
        def read() -> str | None:
            # A program that has only just been started has not yet shown what it should not.
            screen = self.screen()
            assert self._running
            has_begun = any(self._screens_seen) or self._running.so_far().finished
            return (screen or self.screen()) if has_begun else None

        return Subject(self._host, "the screen", read, can_lose=True)

    def shows(self, phrases: Sequence[str]) -> None:
        Subject(self._host, "the terminal", self.screen).has(MENTIONS_ALL, phrases)

    def stops_showing(self, phrases: Sequence[str]) -> None:
        """What it never showed, as with a misspelling, it cannot stop showing."""
        host = self._host
        Subject(host, "the terminal", self.screen).lacks(MENTIONS_ANY, phrases, wait=True)
        earlier = "\n\n".join(sorted(self._screens_seen))
        name = "what the terminal showed at an earlier step"
        Subject(host, name, lambda: earlier, lambda: True).has(MENTIONS_ALL, phrases)

    def _ready_for(self, typed: str) -> RunningOnTerminal:
        running = self._running or self.open()
        if (result := running.so_far()).finished:
            raise Mismatch("a program on the terminal that is still running", str(result))
        self.screen()
        if self._is_a_shell:
            self.was_used = True
            self._commands.add(Result([typed], checked_by="the screen mentions"))
        else:
            self._commands.return_to(running)
        return running
