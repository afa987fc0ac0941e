"""`programs:` in crewspec.yaml, and `--program`: the commands that a suite tests, by name."""

import argparse
from functools import cache
from pathlib import Path

import pytest

from ..gherkin.collection import PROJECT
from ..gherkin.features import Unreadable
from ..gherkin.finding import folders_in, paths_in
from ..gherkin.project import Project, project_of
from ..settings import FILE_NAME, choices
from ..workers import runs_elsewhere
from .programs import resolve

_resolve_once = cache(resolve)


def _name_and_command(text: str) -> str:
    if not all(text.partition("=")):
        raise argparse.ArgumentTypeError(f"write NAME=COMMAND, such as jq=./build/jq, not {text}")
    return text


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.getgroup("crewspec").addoption(
        "--program",
        action="append",
        default=[],
        type=_name_and_command,
        metavar="NAME=COMMAND",
        help=f"run another implementation of a program that {FILE_NAME} names",
    )


def pytest_cmdline_main(config: pytest.Config) -> None:
    """A mistake ends the run before it replaces the last one's reports."""
    if config.getoption("help") or config.getoption("collectonly") or runs_elsewhere(config):
        return
    try:
        projects = list(map(project_of, folders_in(paths_in(config.args))))
    except Unreadable as error:
        raise pytest.UsageError(str(error.__context__)) from None
    known = {name for project in projects for name in _commands(config, project)}
    for name in _replacements(config).keys() - known:
        problem = f'{FILE_NAME} has no "{name}" under `programs:`'
        raise pytest.UsageError(f"--program: {problem}; {choices(name, known)}")


def programs_of(item: pytest.Item) -> dict[str, list[str]]:
    """The words that start each named program in this scenario."""
    return _commands(item.config, item.stash[PROJECT]) if PROJECT in item.stash else {}


def _replacements(config: pytest.Config) -> dict[str, str]:
    return dict(each.split("=", 1) for each in config.getoption("program", []))


def _commands(config: pytest.Config, project: Project) -> dict[str, list[str]]:
    replacements, commands = _replacements(config), {}
    for name, command in project.settings.commands.items():
        if name in replacements:
            commands[name] = _found(replacements[name], config.invocation_params.dir, "--program")
        else:
            place = f"{project.folder / FILE_NAME}: the program {name}"
            commands[name] = _found(command, project.folder, place)
    return commands


def _found(command: str, folder: Path, place: str) -> list[str]:
    try:
        return _resolve_once(command, folder)
    except ValueError as error:
        raise pytest.UsageError(f"{place}: {error}; build or install it first") from None
