"""`crewspec new --for COMMAND`: what any program can be asked, as a first feature."""

import contextlib
import os
import re
import shlex
from collections.abc import Iterator
from pathlib import Path

from ...gherkin.lint.problem import shown
from ...gherkin.project import Project
from ...settings import FILE_NAME
from ...world.polling import Mismatch
from ...world.programs import resolve
from ...world.result import NOT_FOUND
from . import saving
from .script import Recording
from .takes import CannotSave, Command, fresh_world, run, take_of

HEAD = """\
# `crewspec steps` lists every sentence that you can use here, each with an example.
# `crewspec record` turns commands that you type into a scenario.
# Each scenario runs in an empty home of its own. In a text, [..] stands for any part of a line,
# and ... for any lines. When the output changes on purpose, `crewspec run --update` rewrites it.
Feature: {name}
"""
#: The name of a scenario, its arguments, and whether the program should take them.
QUESTIONS = (
    ("It tells its version", "--version", True),
    ("It explains how to use it", "--help", True),
    ("It refuses an option that it does not know", "--no-such-option", False),
)
SECONDS_FOR_AN_ANSWER = 10
LINES_CHECKED = 1


def write(path: Path, typed: str) -> None:
    try:
        words = shlex.split(typed)
        found = resolve(typed, Path.cwd())
    except ValueError as error:
        raise CannotSave(f"--for: {error}; give the command that starts your program.") from None
    name, length = _name_in(words)
    project, is_new = saving.project_for(path)
    start = _from(project.folder, words[:length], found)
    if is_new:
        project.settings.programs = {name: start}
    elif name not in project.settings.commands:
        _require_on_path(project, name, start)
    recordings = list(_answers(project, shlex.join([name, *words[length:]])))
    head = HEAD.format(name=name)
    saving.write_new(path, saving.feature_text(head, recordings))
    if is_new:
        print(f"Wrote {shown(saving.write_settings(project))}, which names {name} as the program.")
    saving.prove(path, head, recordings, project)


def _name_in(words: list[str]) -> tuple[str, int]:
    """With how many of the words start it: all of `node cli.js`, but one of `git log`."""
    is_the_program = (
        at == 0 or words[at - 1] == "-m" or os.path.isfile(word) for at, word in enumerate(words)
    )
    last = max(at for at, is_it in enumerate(is_the_program) if is_it)
    is_installed = last == 0 and os.sep not in words[0]
    name = words[0] if is_installed else Path(words[last]).stem
    return re.sub(r"[^\w.+-]+", "-", name).strip(".+-") or "program", last + 1


def _from(folder: Path, words: list[str], found: list[str]) -> str:
    """As the settings in that folder have to say it."""

    def anchored(word: str, path: str, is_first: bool) -> str:
        is_relative = word != path and (os.sep in word or not is_first) and word[0] != "~"
        return os.path.join(os.curdir, os.path.relpath(path, folder)) if is_relative else word

    return shlex.join(anchored(word, found[at], at == 0) for at, word in enumerate(words))


def _require_on_path(project: Project, name: str, start: str) -> None:
    """The settings are the user's, and are not edited."""
    if "cli" not in project.settings.packs_in_use:
        raise CannotSave("The feature is made of the cli pack's steps; add cli to `packs:`.")
    if start != name or "crew" in project.settings.packs:  # whose PATH is sealed
        place = shown(project.folder / FILE_NAME)
        raise CannotSave(f"Add `{name}: {start}` under `programs:` in {place}, and try again.")


def _answers(project: Project, program: str) -> Iterator[Recording]:
    answered = [
        recording
        for title, option, is_taken in QUESTIONS
        if (recording := _ask(project, title, f"{program} {option}", is_taken))
    ]
    # A program that refuses everything may not have started at all.
    if any(take and take.exit_code == 0 for each in answered for take in each.runs[0]):
        yield from answered
    elif recording := _ask(project, "What it does with no arguments", program, None):
        yield from [recording, *answered]
    else:
        hint = "`crewspec record` shows what a command does there"
        raise CannotSave(f"{program} does not start, or does not end, in a fresh world; {hint}.")


def _ask(project: Project, title: str, line: str, should_succeed: bool | None) -> Recording | None:
    with fresh_world(project) as world, contextlib.suppress(Mismatch):
        result = run(world, line, seconds=SECONDS_FOR_AN_ANSWER)
        as_hoped = (result.exit_code == 0) == should_succeed and result.output
        if result.exit_code != NOT_FOUND and (should_succeed is None or as_hoped):
            return Recording(title, [Command(line)], [[take_of(world)]], LINES_CHECKED)
    return None
