"""A plugin for each run of `--watch`, which notes the files that the run reads and writes."""

import functools
import os
import re
import shutil
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

import pytest

from ..gherkin.finding import folders_in, paths_in
from ..report import folder
from ..world.plugin import WORLD
from ..world.under_test import programs_of
from ..world.world import World
from .inputs import step_files
from .notes import Role, note

#: By name, since their folder may hold the user's work too.
REPORTS = (*folder.SIGNATURES, folder.CUCUMBER, folder.JUNIT, "conversations")


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--watch-notes", type=Path)


@pytest.hookimpl(tryfirst=True)  # a mistake in the settings may end the run in this very hook
def pytest_cmdline_main(config: pytest.Config) -> None:
    paths = paths_in(config.args)
    _note(config, "features", paths)
    _note(config, "steps", [path for each in folders_in(paths) for path in step_files(each)])
    written = [config.getoption(name, None) for name in ("xmlpath", "log_file")]
    written += [Path(config.getoption("report_dir"), name) for name in REPORTS]
    _note(config, "written", [Path(path).expanduser() for path in written if path])


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    try:
        return (yield)
    finally:
        if world := item.stash.get(WORLD, None):
            named = [word for command in programs_of(item).values() for word in command]
            paths = map(Path, filter(os.path.isabs, {*named, *_programs_run_in(world)}))
            _note(item.config, "program", [p for p in paths if not p.is_relative_to(world.root)])


def _programs_run_in(world: World) -> Iterator[str]:
    """Any word of a line may be one. To watch a program too many does no harm."""
    for program in world.programs.values():
        yield from program.given
    for result in world.commands.history:
        for word in re.findall(r"[\w./+-]+", result.command):
            yield _which(word) or ""


@functools.cache
def _which(word: str) -> str | None:
    return shutil.which(word)


def _note(config: pytest.Config, role: Role, paths: Iterable[Path]) -> None:
    note(config.getoption("watch_notes"), role, paths)
