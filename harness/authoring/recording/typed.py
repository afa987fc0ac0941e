"""Reading commands as a shell would, and running each so that a `cd` or an `export` lasts."""

import os
import re
import shlex
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

from ...pasted import respaced_gherkin
from ...world.lines import SH
from ...world.polling import Mismatch
from ...world.shell import PROMPT
from ...world.world import World
from .takes import Command, run, with_names

HERE_DOCUMENT = re.compile(r"""(?<!<)<<-?\s*['"\\]?([A-Za-z_]\w*)""")
UNFINISHED = re.compile(r"end of file|EOF|Unterminated")
MAY_CHANGE_THE_SHELL = re.compile(r"(^|[\s;&|])(cd|export|unset|\.)(\s|$)|(^|[;&\n]\s*)\w+=")
_WORD = r"""(?:[^\s;&|<>()`'"]|'[^']*'|"[^"`(]*")+"""
ONLY_CHANGES_THE_SHELL = re.compile(rf"(cd|export|unset)( +{_WORD})*|\w+=({_WORD})?")
SHELLS_OWN = ("PWD", "OLDPWD", "SHLVL", "_")
UNWRITABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]|<unique>")


class LeftOut(Exception):
    """A line that is not recorded. Its text says why."""


def typed_lines() -> Iterator[str]:
    """Until the end of input, or `exit`. A command may go on over several lines."""
    sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape", newline=None)  # type: ignore[union-attr]
    text = ""
    while True:
        try:
            text += input(("> " if text else PROMPT) if sys.stdin.isatty() else "") + "\n"
        except EOFError:
            print("\nLeft out the last command, which is unfinished." if text else "")
            return
        except KeyboardInterrupt:
            if not sys.stdin.isatty():
                raise
            print()
            text = ""
        line = text.strip()
        if line == "exit":
            return
        if not line or (line.startswith("#") and "\n" not in line):
            text = ""
        elif not _goes_on(text):
            yield line if "\n" in line else respaced_gherkin([line])[0]
            text = ""


def _goes_on(text: str) -> bool:
    lines = [line.lstrip("\t") for line in text.split("\n")]
    unquoted = re.sub(r"""(?<!<)(?<!<[ -])('[^'\n]*'|"[^"\n]*")""", "", lines[0])
    if text.endswith("\\\n") or not set(HERE_DOCUMENT.findall(unquoted)) <= set(lines):
        return True
    parsed = subprocess.run([SH, "-n"], input=os.fsencode(text), capture_output=True, env={})
    return bool(parsed.returncode and UNFINISHED.search(os.fsdecode(parsed.stderr)))


def perform(world: World, line: str) -> Command:
    """Run it, as the world's latest command. Raises `LeftOut`."""
    if found := UNWRITABLE.search(line):
        raise LeftOut(f"a step cannot hold {found[0]!a}; printf can write it as an escape")
    try:
        if MAY_CHANGE_THE_SHELL.search(line):
            return _with_its_changes(world, line)
        run(world, line)
    except Mismatch as error:
        raise LeftOut(str(error)) from None
    except KeyboardInterrupt:
        world.commands.kill_latest()
        raise LeftOut("it was interrupted") from None
    return Command(line)


def _with_its_changes(world: World, line: str) -> Command:
    state = world.root / "shell-state"
    state.write_bytes(b"")
    tell = f"{{ pwd; {shlex.quote(world.real('env'))} -0; }} > {shlex.quote(str(state))}"
    result = run(world, line, before=f"set -a; trap {shlex.quote(tell)} EXIT; ")
    folder, _, listed = os.fsdecode(state.read_bytes()).partition("\n")
    if not folder:  # it ended with `exec`, or by a signal
        return Command(line)
    if not Path(folder).is_relative_to(world.root):
        if ONLY_CHANGES_THE_SHELL.fullmatch(line):
            raise LeftOut(f"a scenario stays in its own world, and {folder} is outside it")
        folder = str(world.cwd)
    now = dict(entry.split("=", 1) for entry in listed.split("\0") if entry)
    variables = {
        name: _as_written(world, name, now[name]) if name in now else None
        for name in sorted({*now, *world.env}.difference(SHELLS_OWN))
        if now.get(name) != world.env.get(name)
    }
    moved_to = None if Path(folder) == world.cwd else with_names(folder, world.expand)
    if UNWRITABLE.search("".join(filter(None, [moved_to, *variables.values()]))):
        raise LeftOut("a step cannot hold the folder or the value that it set")
    is_silent = result.exit_code == 0 and not result.output
    is_run = not (is_silent and ONLY_CHANGES_THE_SHELL.fullmatch(line))
    return Command(line, moved_to, variables, is_run)


def _as_written(world: World, name: str, value: str) -> str:
    """Without this machine's own PATH in it."""
    if name == "PATH" and world.env.get(name):
        value = value.replace(world.env[name], "${PATH}")
    return with_names(value, world.expand)
