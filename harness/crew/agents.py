"""Directing the scripted agent, and reading its journal."""

import fcntl
import json
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path

from ..world.commands import Result
from ..world.files import Json, json_lines, write_whole
from ..world.host import Host, fake_text
from .agent_script import compile_script
from .contract import Places, slug

PROGRAM = "scripted-agent"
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
    )


class Agents:
    def __init__(self, host: Host, places: Places) -> None:
        #: How a script calls crew: by name, since the contract puts it on the agent's PATH.
        self.crew_command = ["crew"]
        self._host = host
        self._places = places
        self._scripts = host.bin / "agent-scripts"
        self._journals = host.root / "agent-journals"
        self._orders: Counter[str] = Counter()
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

    def order(self, task: str, text: str, *, wait: bool = True) -> list[Result]:
        """Have a waiting agent do more, and by default wait until it has."""
        launch = self.live(task)
        name = f"{launch.slug}.{launch.number}"
        self._orders[name] += 1
        number = self._orders[name]
        names = [action["name"] for action in self._write(f"{name}.order-{number}", text)]
        if not wait:
            return []
        if "wait" in names:  # it may never finish
            names = names[: names.index("wait")]

        def finished() -> list[Json]:
            launches = [seen for seen in self.launches(task) if seen.number == launch.number]
            return [done for seen in launches for done in seen.actions if done["order"] == number]

        actions = self._host.expect.eventually(
            f"the agent of {task} to finish {names}", finished, lambda seen: len(seen) >= len(names)
        )
        return [result_of(action) for action in actions]

    def outcome(self, task: str, name: str) -> Result:
        """What came of the latest action of that name; waits for there to be one."""
        actions = self._host.expect.eventually(
            f"the agent of {task} to run {name}",
            lambda: [action for launch in self.launches(task) for action in launch.actions],
            lambda seen: any(action["name"] == name for action in seen),
        )
        return result_of([action for action in actions if action["name"] == name][-1])

    def expect_argument(self, task: str, text: str) -> None:
        self._host.expect.eventually(
            f"{text!r} in the arguments of the agent of {task}",
            lambda: self.latest(task).argv[1:],
            lambda seen: any(text in argument for argument in seen),
        )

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

    def _write(self, name: str, text: str) -> list[Json]:
        script = compile_script(self._host.expand(text), self.crew_command)
        write_whole(self._scripts / f"{name}.json", json.dumps(script))
        return script
