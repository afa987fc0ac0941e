"""`--pause LINE`: a shell in a scenario's world, just before one of its steps."""

import re
import subprocess
from pathlib import Path
from typing import NamedTuple

import pytest
from pytest_bdd.parser import Scenario, Step

from ..gherkin.collection import SCENARIO
from ..gherkin.finding import paths_in
from ..gherkin.places import short
from ..world.files import write_whole
from ..world.shell import shell_script


class Place(NamedTuple):
    typed: str
    path: Path | None
    line: int

    def is_in(self, item: pytest.Item) -> bool:
        if SCENARIO not in item.stash or self.path not in (None, item.path.resolve()):
            return False
        return any(step.line_number == self.line for step in item.stash[SCENARIO].steps)


def _place(typed: str) -> Place:
    if not (parts := re.fullmatch(r"(?:(.+):)?(\d{1,9}):?", typed)):
        raise pytest.UsageError(f"--pause takes the line of a step, as 12 or FILE:12, not {typed}")
    if parts[1] and not paths_in([parts[1]]):
        raise pytest.UsageError(f"--pause: there is no file {parts[1]}")
    return Place(typed, paths_in([parts[1]])[0] if parts[1] else None, int(parts[2]))


class Pause:
    def __init__(self, config: pytest.Config) -> None:
        self._places = [_place(typed) for typed in config.getoption("pause")]
        if config.getoption("numprocesses", None):
            raise pytest.UsageError("--pause needs the terminal to itself; leave out -n")

    @pytest.hookimpl(trylast=True)  # among those that the other options have selected
    def pytest_collection_modifyitems(
        self, session: pytest.Session, items: list[pytest.Item]
    ) -> None:
        if session.testsfailed:  # a feature cannot be read, which is the thing to say
            return
        wanted = {_first_with(place, items) for place in self._places}
        session.config.hook.pytest_deselected(items=[i for i in items if i not in wanted])
        items[:] = [item for item in items if item in wanted]

    @pytest.hookimpl(tryfirst=True)  # before the step's clock starts
    def pytest_bdd_before_step(
        self, request: pytest.FixtureRequest, scenario: Scenario, step: Step
    ) -> None:
        is_own = any(step is each for each in scenario.steps)  # and not a part of another step
        here = (place for place in self._places if place.line == step.line_number)
        if is_own and any(place.is_in(request.node) for place in here):
            _open_a_shell(request, step)


def _first_with(place: Place, items: list[pytest.Item]) -> pytest.Item:
    """A step of a Background or an outline is in many scenarios, and one pause is enough."""
    found = list(filter(place.is_in, items))
    if not found:
        raise pytest.UsageError(f"--pause {place.typed}: no selected scenario has a step there")
    if len({item.path for item in found}) > 1:
        problem = f"more than one file has a step on line {place.line}"
        raise pytest.UsageError(f"{problem}; write --pause {short(found[0].path)}:{place.line}")
    return found[0]


def _open_a_shell(request: pytest.FixtureRequest, step: Step) -> None:
    world = request.getfixturevalue("world")
    script = write_whole(world.root / "paused", shell_script(world), 0o700)
    capture = request.config.pluginmanager.get_plugin("capturemanager")
    if capture:
        capture.suspend(in_=True)
    try:
        where = f"{short(request.node.path)}:{step.line_number}"
        print(f"\nPaused before {where}: {step.keyword.strip()} {step.name}")
        print("This shell is in the scenario's world. Leave it, with Ctrl-D, to go on.", flush=True)
        subprocess.run([script])
    finally:
        if capture:
            capture.resume()
