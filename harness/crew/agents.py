"""Directing the scripted agent, and reading its journal."""

import fcntl
import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import takewhile
from pathlib import Path

from ..world.commands import Commands, Result
from ..world.files import Json, json_lines, write_whole
from ..world.host import Host, fake_text
from .agent_script import compile_script
from .contract import Places, slug

PROGRAM = "scripted-agent"
MOST_MISHAPS = 3
SCREEN_STEP = "the screen of ... shows"
PROFILE = {
    "command": PROGRAM + " {{prompt}}",
    "resume": PROGRAM + " --resume {{sessionId}} {{prompt}}",
}


@dataclass
class Launch:
    """One start of the agent, and the actions that it has finished since."""

    slug: str
    number: int
    timestamp: float
    pid: int
    argv: list[str]
    cwd: str
    environment: dict[str, str] = field(repr=False)
    actions: list[Json]
    heartbeat: Path = field(repr=False)

    @property
    def alive(self) -> bool:
        try:
            with self.heartbeat.open() as file:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except FileNotFoundError:
            pass
        return False


def result_of(action: Json) -> Result:
    return Result(
        argv=action.get("argv", [action["name"]]),
        started=action["started"],
        finished=action["timestamp"],
        exit_code=action["exit"],
        stdout=action.get("stdout", ""),
        stderr=action.get("stderr", ""),
        checked_by=SCREEN_STEP if action.get("terminal") else "",
    )


class OrderedAction:
    """An action that an agent has been told to do, and may not have finished."""

    def __init__(self, action: Json, finished: Callable[[], list[Json]], position: int) -> None:
        self._result = Result(action["argv"])
        self._finished, self._position = finished, position

    def so_far(self) -> Result:
        if self._result.finished is None and (done := self._finished()[self._position :]):
            self._result = result_of(done[0])
        return self._result


def _up_to_a_wait(script: list[Json]) -> list[Json]:
    return list(takewhile(lambda action: action["name"] != "wait", script))


def _only_speaks(actions: list[Json]) -> bool:
    """Then "the output" would be taken for what it says, and must not be an earlier command's."""
    runs_a_program = any("argv" in action for action in actions)
    return not runs_a_program and any(action["name"] == "say" for action in actions)


def _all_succeeded(actions: list[Json]) -> None:
    for action in actions:
        result_of(action).succeeded()


class Agents:
    def __init__(self, host: Host, places: Places, commands: Commands) -> None:
        #: How a script calls crew: by name, since the contract puts it on the agent's PATH.
        self.crew_command = ["crew"]
        self._host = host
        self._places = places
        self._commands = commands
        self._scripts = host.bin / "agent-scripts"
        self._journals = host.root / "agent-journals"
        self._orders: Counter[str] = Counter()
        #: How many actions of an order its step waited for, by slug, launch and order.
        self._waited_for: Counter[tuple[str, int, int]] = Counter()
        self._scripts.mkdir()
        self._journals.mkdir()
        self.install_as(PROGRAM)
        host.install("loopback-fetch", fake_text("loopback_fetch.py"))

    def install_as(self, name: str) -> None:
        self._host.install(name, fake_text("scripted_agent.py"))

    def script(self, text: str, task: str | None = None, launch: int | None = None) -> None:
        """Set what agents do when they start: all of them, or one task's; always, or one time."""
        name = slug(task) if task else "any"
        self._write(f"{name}.{launch}" if launch else name, text)

    def signal(self, name: str) -> None:
        (self._scripts / f"{name}.signal").touch()

    def order(
        self, task: str, text: str, *, wait: bool = True, check: bool = False
    ) -> list[Result]:
        """Have a waiting agent do more. Each action that runs a program becomes the latest command.

        By default, wait for the actions up to the first `wait`, which may never finish. With
        `check`, those have to succeed now, and any later ones that ran by the end of the scenario.
        """
        launch = self.live(task)
        name = f"{launch.slug}.{launch.number}"
        self._orders[name] += 1
        number = self._orders[name]
        script = self._write(f"{name}.order-{number}", text)
        finished = partial(self._finished, launch, number)
        actions = _up_to_a_wait(script) if wait else script
        for position, action in enumerate(actions):
            if "argv" in action:
                self._commands.add(OrderedAction(action, finished, position))
        if _only_speaks(actions):
            self._commands.add(Result(["say"], checked_by=SCREEN_STEP))
        if not wait:
            return []
        self._waited_for[launch.slug, launch.number, number] = len(actions)
        names = [action["name"] for action in actions]
        done = self._host.expect.eventually(
            f"the agent of {task} to finish {names}", finished, lambda seen: len(seen) >= len(names)
        )
        if check:
            _all_succeeded(done)
            self._host.story.at_the_end(lambda: _all_succeeded(finished()))
        return [result_of(action) for action in done[: len(actions)]]

    def _finished(self, launch: Launch, order: int) -> list[Json]:
        _started, *actions = json_lines(launch.heartbeat.with_suffix(".jsonl")) or [{}]
        return [action for action in actions if action["order"] == order]

    def mishaps(self) -> list[str]:
        """The latest actions that failed while no step was waiting for them."""
        failed = []
        for launch in self.launches():
            seen: Counter[int] = Counter()
            for action in launch.actions:
                order = action["order"]
                seen[order] += 1
                judged = seen[order] <= self._waited_for[launch.slug, launch.number, order]
                if action["exit"] != 0 and not judged:
                    heading = f"`{action['name']}` failed in the script of {launch.slug}:"
                    failed.append(f"{heading}\n{result_of(action)}")
        return failed[-MOST_MISHAPS:]

    def outcome(self, task: str, name: str) -> Result:
        """What came of the latest action of that name; waits for there to be one."""
        actions = self._host.expect.eventually(
            f"the agent of {task} to run {name}",
            lambda: [action for launch in self.launches(task) for action in launch.actions],
            lambda seen: any(action["name"] == name for action in seen),
        )
        return result_of([action for action in actions if action["name"] == name][-1])

    def latest(self, task: str) -> Launch:
        """The newest launch; waits for there to be one."""
        return self._host.expect.eventually(
            f"the agent of {task} to start", lambda: self.launches(task)
        )[-1]

    def live(self, task: str) -> Launch:
        """The launch that is at work now. Just after a resume, the newest may be the old one."""
        return self._host.expect.present(
            f"a live agent for {task}",
            lambda: next((each for each in reversed(self.launches(task)) if each.alive), None),
        )

    def launches(self, task: str | None = None) -> list[Launch]:
        pattern = f"{slug(task) if task else '*'}.*.jsonl"
        confined = self._places.workspaces.glob(f"*/.scripted-agent/{pattern}")
        launches = []
        for journal in [*self._journals.glob(pattern), *confined]:
            if entries := json_lines(journal):
                name, number, _ = journal.name.rsplit(".", 2)
                start = {key: value for key, value in entries[0].items() if key != "event"}
                start.update(actions=entries[1:], heartbeat=journal.with_suffix(".heartbeat"))
                launches.append(Launch(name, int(number), **start))
        return sorted(launches, key=lambda launch: launch.timestamp)

    def compile(self, text: str) -> list[Json]:
        return compile_script(self._host.expand(text), self.crew_command, self._host.place)

    def _write(self, name: str, text: str) -> list[Json]:
        script = self.compile(text)
        write_whole(self._scripts / f"{name}.json", json.dumps(script))
        return script
