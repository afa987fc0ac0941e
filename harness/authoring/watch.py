"""`crewspec run --watch`: run, wait for a change, and run again, failures first.

Each run is a new process, so that it sees edited steps and settings as any other run would.
"""

import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Collection
from pathlib import Path

import pytest

from ..gherkin.lint.problem import shown
from ..run import WATCH_OPTIONS
from . import notes
from .changes import Changes

MOST_NAMED = 3


def main(argv: list[str]) -> int:
    folders, arguments = [Path.cwd()], []
    for word in argv:
        option, _, folder = word.partition("=")
        if option not in WATCH_OPTIONS:
            arguments.append(word)
        elif folder:
            folders.append(Path(folder).expanduser().resolve())
    if "--update" in arguments:
        return _refuse("--watch with --update would accept every change unseen; use one at a time")
    if missing := [folder for folder in folders if not folder.is_dir()]:
        return _refuse(f"--watch: there is no folder {missing[0]}")
    try:
        changes = Changes(folders)
    except OSError as error:
        return _refuse(f"cannot watch {_names(folders)}: {error}; start in a smaller folder")
    for number in (signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) == signal.SIG_DFL:
            signal.signal(number, lambda number, _: sys.exit(128 + number))
    return _loop(arguments, changes)


def _loop(arguments: list[str], changes: Changes) -> int:
    changed: set[Path] = set()
    while True:
        started = time.time_ns()
        code, noted = _run(arguments)
        if code == pytest.ExitCode.USAGE_ERROR and not (noted or changed):
            return code  # no change to a file can mend the command line
        changed, by_products = changes.during_run(noted, started)
        if by_products:
            print(f"\nRuns seem to write {_names(by_products)}, so that starts no other run.")
        if not changed:
            print("\nWaiting for a change. Ctrl-C stops.", flush=True)
            changed = changes.wait()
        print(f"\nChanged: {_names(changed)}\n", flush=True)


def _run(arguments: list[str]) -> tuple[int, notes.Notes]:
    with tempfile.NamedTemporaryFile(prefix="crewspec-watch-") as file:
        # No bytecode, by which Python would miss a second edit of a step within one second.
        command = [sys.executable, "-BP", "-m", "crewspec.cli", "run", "--failed-first"]
        command += ["-p", "crewspec.authoring.watched", f"--watch-notes={file.name}"]
        process = subprocess.Popen([*command, *arguments])
        try:
            return process.wait(), notes.read(Path(file.name))
        except KeyboardInterrupt:
            process.wait()  # it has had the Ctrl-C too, and is clearing up
            raise
        finally:
            process.terminate()
            process.wait()


def _names(paths: Collection[Path]) -> str:
    there = [path for path in paths if path.exists()] or paths  # and not an editor's draft
    names = sorted(map(shown, there))
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more


def _refuse(message: str) -> int:
    print(f"crewspec run: {message}", file=sys.stderr)
    return pytest.ExitCode.USAGE_ERROR
