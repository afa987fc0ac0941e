"""Walks a command's calls to git, tmux, bwrap and its source, killing crew before and after each.

A scenario tagged `@calls:12` has 24 crash points. A seeded few of them run by default.
`--all-crashes` runs them all, and once more with no crash, to check that 12 is enough.
"""

import random
from dataclasses import dataclass
from pathlib import Path

import pytest

from ..world.files import read_if_there, write_launcher, write_whole
from ..world.host import fake_text
from ..world.polling import Mismatch
from . import scripted_forge
from .sources import COMMANDS
from .world import CrewWorld

SAMPLE_SIZE = 3
# A confined scenario takes several times as long.
CONFINED_SAMPLE_SIZE = 1
SHIM = "crash-shim"


@dataclass(frozen=True)
class CrashPoint:
    side: str
    call: int
    # One past the scenario's last call: crew must get to its end.
    is_past_the_end: bool = False

    def __str__(self) -> str:
        return "no-crash" if self.is_past_the_end else f"{self.side}-{self.call}"


class Crash:
    """One planned death of the next crew to make a call."""

    def __init__(self, world: CrewWorld, point: CrashPoint) -> None:
        self._world = world
        self._point = point
        self._folder = world.root / "crash"

    def arm(self) -> None:
        world = self._world
        # Where a sandbox can read it. There it finds no plan, and only starts the program.
        world.install(SHIM, fake_text("crash_shim.py"))
        for program in ("git", "tmux", *(["bwrap"] if world.confined else [])):
            self._write_shim(world.bin / program, world.real(program))
        for source in world.sources.values():
            for command in COMMANDS:
                self._write_shim(source.bundle / f"{command}-shim", source.bundle / command)
            source.change_manifest({"commands": {c: f"./{c}-shim" for c in COMMANDS}})
        if (forge := scripted_forge.ScriptedForge(world)).bundle.exists():
            for command in scripted_forge.COMMANDS:
                self._write_shim(forge.bundle / f"{command}-shim", forge.bundle / command)
            forge.name_commands("./{}-shim")
        write_whole(self._folder / "plan", f"{self._point.side} {self._point.call}")

    def settle(self) -> None:
        """Wait for the command and for what it left running, and check that it met its fate."""
        world, point = self._world, self._point
        while world.commands.background:
            world.commands.background.pop().wait()
        (self._folder / "plan").unlink()
        world.expect.eventually("the calls that outlive crew to end", self._is_quiet)
        calls = (read_if_there(self._folder / "calls") or b"").decode().splitlines()
        world.expect.now("a call to git, tmux or the source", str(world.commands.last), calls)
        was_killed = (self._folder / "killed").exists()
        if point.is_past_the_end and was_killed:
            raise Mismatch(
                f"at most the {point.call - 1} calls of the @calls tag", "\n".join(calls)
            )
        if not (was_killed or point.is_past_the_end):
            pytest.skip(f"no crash {point}: the command made only {len(calls)} calls")

    def _write_shim(self, path: Path, program: Path | str) -> None:
        write_launcher(path, [self._world.bin / SHIM, self._folder, program])

    def _is_quiet(self) -> bool:
        """Each shim holds this lock, shared, for as long as its call lasts."""
        from filelock import FileLock, Timeout  # slow to import

        try:
            with FileLock(self._folder / "busy", timeout=0):
                return True
        except Timeout:
            return False


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("crewspec")
    group.addoption(
        "--all-crashes", action="store_true", help="run every crash point, not just a sample"
    )
    group.addoption(
        "--crash-seed", metavar="SEED", default="0", help="picks the sample (default: 0)"
    )


@pytest.hookimpl(tryfirst=True)  # so that the crash point leads in the test's name
def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    tag = metafunc.definition.get_closest_marker("calls")
    if tag is None:
        return
    calls = int(tag.args[0])
    points = [CrashPoint(side, n + 1) for n in range(calls) for side in ("before", "after")]
    if metafunc.config.getoption("all_crashes"):
        points.append(CrashPoint("before", calls + 1, is_past_the_end=True))
    else:
        seed = f"{metafunc.config.getoption('crash_seed')} {metafunc.definition.name}"
        is_confined = metafunc.definition.get_closest_marker("sandbox") is not None
        size = CONFINED_SAMPLE_SIZE if is_confined else SAMPLE_SIZE
        points = random.Random(seed).sample(points, min(size, len(points)))
    metafunc.fixturenames.append("crash_point")
    metafunc.parametrize("crash_point", points, ids=str)


@pytest.fixture
def crash(request: pytest.FixtureRequest, world: CrewWorld) -> Crash:
    if request.node.get_closest_marker("calls") is None:
        raise Mismatch("a tag such as @calls:12, with the number of calls to walk", "none")
    return Crash(world, request.getfixturevalue("crash_point"))
