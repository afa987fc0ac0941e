"""The control for a refusal: the same action, unconfined, has to succeed.

It cannot run while the scenario does, since it would do just what the scenario goes on to check
was not done. So the world is copied before the confined agent tries, and when the scenario has
ended, each action runs in a fresh copy of that, put at the world's own path.
"""

import contextlib
import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

from ..world.commands import Result
from ..world.files import Json, write_launcher
from ..world.polling import Mismatch, labelled
from ..world.processes import end_all_in
from .agents import Launch
from .contract import SANDBOX_VARIABLE
from .world import CrewWorld

SEATBELT = """\
(version 1) (allow default) (deny signal (target others))
(deny file-write*) (allow file-write* (subpath (param "WORLD")) (subpath "/dev"))
"""


def expect_refusal(world: CrewWorld, task: str, script: str) -> None:
    actions = world.agents.compile(script)
    launch = world.agents.live(task)
    if not world.confined and world.env.get(SANDBOX_VARIABLE) == "off":
        raise Mismatch(
            "a confined agent, since a refusal counts only if its control succeeds unconfined",
            "the sandbox is off; tag the scenario @sandbox, or use `tries:` and `it fails`",
        )
    control = Control(world, launch)
    results = world.agents.order(task, script)
    for result in results:
        world.expect.now("the action to be refused", str(result), result.exit_code not in (0, 127))
    world.story.at_the_end(lambda: control.run(actions, results))


class Control:
    """The world as it is now, and how an unconfined agent would stand in it."""

    def __init__(self, world: CrewWorld, launch: Launch) -> None:
        self._world = world
        self._cwd = launch.cwd
        self._crew = list(world.crew.command)
        self._sessions = list(world.tmux.sessions())
        self._environment = _unconfined_environment(world, launch)
        self._folder = Path(tempfile.mkdtemp(prefix="control-", dir=world.root.parent))
        world.cleanup.callback(shutil.rmtree, self._folder, ignore_errors=True)
        _copy(world.root, self._folder / "before")

    def run(self, actions: Sequence[Json], refusals: Sequence[Result]) -> None:
        with self._world_set_aside():
            for number, (action, refusal) in enumerate(zip(actions, refusals, strict=True)):
                with self._fresh_copy(number):
                    result = self._unconfined(action)
                if result.exit_code != 0:
                    raise Mismatch(
                        "the control to succeed: a refusal counts only if the same action works "
                        "unconfined",
                        f"the control failed too:\n{result}",
                        labelled("confined", str(refusal)),
                    )

    @contextlib.contextmanager
    def _world_set_aside(self) -> Iterator[None]:
        """It comes back as the scenario left it, for the reports and for `--keep`."""
        root = self._world.root
        end_all_in(root)
        aside = root.rename(self._folder / "aside")
        try:
            yield
        finally:
            aside.rename(root)

    @contextlib.contextmanager
    def _fresh_copy(self, number: int) -> Iterator[None]:
        root = self._world.root
        try:
            _copy(self._folder / "before", root)
            yield
        finally:
            end_all_in(root)
            root.rename(self._folder / f"used-{number}")

    def _unconfined(self, action: Json) -> Result:
        world = self._world
        crew = write_launcher(world.root / "control-bin" / "crew", self._crew)
        path = os.pathsep.join([str(crew.parent), self._environment["PATH"]])
        variables = {**self._environment, "PATH": path, **action.get("env", {})}
        folder = os.path.join(self._cwd, action.get("cwd") or "")
        # The scenario's sessions have ended, so idle ones stand in for them.
        prelude = [shlex.join(world.tmux.idle_session(name)) for name in self._sessions]
        script = "\n".join([*prelude, f'cd -- {shlex.quote(folder)} && exec "$@"'])
        result = Result(action["argv"])
        try:
            done = subprocess.run(
                [*_guard(world), "/bin/sh", "-c", script, "control", *action["argv"]],
                env={name: value for name, value in variables.items() if value is not None},
                input=action.get("input", ""),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                timeout=world.commands.seconds,
                start_new_session=True,
            )
        except subprocess.TimeoutExpired:
            return result
        result.exit_code, result.stdout, result.stderr = done.returncode, done.stdout, done.stderr
        return result


def _unconfined_environment(world: CrewWorld, launch: Launch) -> dict[str, str]:
    """As in a scenario without `@sandbox`. A confined agent's own is full of ways back in."""
    for_agents = ["GROUNDCREW_WORKSPACE", "GROUNDCREW_TASK_ID", *world.config.agents_variables()]
    given = {name: launch.environment[name] for name in for_agents if name in launch.environment}
    chosen = {**world.env, **given, SANDBOX_VARIABLE: "off"}
    if any(name.lower().endswith("_proxy") for name in chosen):
        return chosen
    return chosen | world.forge.refusing_proxy()


def _guard(world: CrewWorld) -> list[str]:
    """The action was written to be stopped, so it may be `rm -rf "$UNSET/"` or `pkill tmux`. It
    can do anything to the world, but neither write to the rest of the machine nor signal it."""
    root = str(world.root)
    if sys.platform == "darwin":
        return ["/usr/bin/sandbox-exec", "-D", f"WORLD={root}", "-p", SEATBELT]
    return [
        world.real("bwrap"),
        *("--unshare-user", "--unshare-pid", "--cap-drop", "ALL", "--die-with-parent"),
        *("--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc", "--bind", root, root, "--"),
    ]


def _copy(source: Path, target: Path) -> None:
    # It fails over a file that goes meanwhile, as a lock may, but copies all the others.
    subprocess.run(["/bin/cp", "-a", source, target], stderr=subprocess.DEVNULL)
