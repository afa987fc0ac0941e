"""`crewspec record`: a few commands, typed in a fresh world, become a scenario."""

import argparse
import itertools
import os
import shlex
import sys
from pathlib import Path

from ...gherkin.features import is_feature
from ...gherkin.lint.problem import shown
from ...gherkin.project import Project
from ...world.result import NOT_FOUND
from ...world.world import World
from . import saving
from .script import Recording
from .takes import CannotSave, Take, carry_over, fresh_world, take_of
from .typed import LeftOut, perform, typed_lines

GREETING = """\
This is a fresh world, with an empty home. Type commands, and end with Ctrl-D.
They will be run again, at least twice, to find out what lasts in their output."""
MOST_SHOWN = 100_000


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        prog="crewspec record",
        description="Type commands in a fresh world, and get a scenario that runs them and checks "
        "their exit codes and output.",
        epilog="example: crewspec record features/sorting.feature",
    )
    add = parser.add_argument
    add("file", nargs="?", type=Path, metavar="FILE", help="default: features/recorded.feature")
    add("--name", default="A recorded session", help="the scenario's name")
    options = parser.parse_args(argv)
    path = options.file or _free_path()
    if not is_feature(path.name):
        parser.error(f"the name of the file has to end in .feature, as in {path}.feature")
    if not (options.name.strip() and options.name.isprintable()):
        parser.error("--name takes one line of text")
    if os.path.lexists(path):
        parser.exit(1, f"{path} is already there, and was left as it is; name another file.\n")
    try:
        _record(path, options.name)
    except CannotSave as error:
        parser.exit(1, f"{error}\n")
    print(f"Wrote {path}, and it passes. Run it with: crewspec run {shlex.quote(str(path))}")
    return 0


def _free_path() -> Path:
    names = ("recorded" if n == 1 else f"recorded-{n}" for n in itertools.count(1))
    paths = (Path("features", f"{name}.feature") for name in names)
    return next(path for path in paths if not os.path.lexists(path))


def _record(path: Path, name: str) -> None:
    project, is_new = saving.project_for(path)
    if "cli" not in project.settings.packs_in_use:
        raise CannotSave("A recording is made of the cli pack's steps; add cli to `packs:`.")
    recording = _session(project, name)
    if not any(command.is_run for command in recording.commands):
        raise CannotSave("No command was recorded, so nothing was written.")
    head = f"Feature: {name}\n"
    try:
        saving.write_new(path, saving.feature_text(head, [recording]))
    except CannotSave:
        print(saving.feature_text(head, [recording]))  # so that the session is not lost
        raise
    if is_new:
        print(f"Wrote {shown(saving.write_settings(project))}.")
    saving.prove(path, head, [recording], project)


def _session(project: Project, name: str) -> Recording:
    takes: list[Take | None] = []
    recording = Recording(name, runs=[takes])
    with fresh_world(project) as world:
        if sys.stdin.isatty():
            import readline  # noqa: F401 - it gives `input` editing and a history

            print(GREETING)
        for line in typed_lines():
            try:
                command = perform(world, line)
                _show(world)
                if world.output.exit_code == NOT_FOUND:
                    raise LeftOut("no such program; name your own under `programs:`")
            except LeftOut as reason:
                print(f"Not recorded: {reason}", flush=True)
                continue
            recording.commands.append(command)
            takes.append(take_of(world) if command.is_run else None)
            carry_over(world, command)
    return recording


def _show(world: World) -> None:
    result = world.commands.last
    text = result.output[:MOST_SHOWN].encode(sys.stdout.encoding, "replace")
    ending = b"\n" if text and not text.endswith(b"\n") else b""
    sys.stdout.flush()
    sys.stdout.buffer.write(text + ending)
    print(f"(exit code {result.exit_code})\n" if result.exit_code else "", end="", flush=True)
