"""`report`, `log` and a reaped task's story, after a night and after ten times as much."""

import json
import re
import time
import uuid
from functools import partial
from pathlib import Path

from benchmarks.commands import TASK
from benchmarks.timing import Bench
from benchmarks.world import IDLE_AGENT, World

REPLIES = 100


def the_morning(bench: Bench) -> None:
    _after(bench, tasks=30, long_replies=1000, rounds=bench.rounds)


def ten_times_the_morning(bench: Bench) -> None:
    _after(bench, tasks=300, long_replies=10_000, rounds=3)


def _after(bench: Bench, *, tasks: int, long_replies: int, rounds: int) -> None:
    with World(bench.crew, listed=tasks, slots=tasks) as world:
        # crew reads the transcripts of a program by this name.
        (agent := world.root / "claude").write_text(f"#!/bin/sh\n{IDLE_AGENT}\n")
        agent.chmod(0o755)
        world.settings["agents"]["profiles"]["sh"]["command"] = str(agent)
        world.save()
        world.dispatch(tasks)
        world.end_sessions()
        for workspace in world.workspaces.iterdir():
            (workspace / "up").unlink()
            _converse(world, workspace, long_replies if workspace.name == "bench-t-1" else REPLIES)
        for _ in range(rounds):
            bench.time(f"`report`; {tasks} tasks", None, partial(world.crew, "report"))
            bench.time(f"`log`; {long_replies:,} replies", None, partial(world.crew, "log", TASK))
        world.crew("cleanup", "--all")
        world.tasks = []
        world.save()
        for _ in range(rounds):
            for name, *words in (
                ("report", "report"),
                ("report --markdown", "report", "--markdown"),
                ("status TASK", "status", TASK),
                ("status", "status"),
            ):
                bench.time(f"`{name}`; {tasks} gone", None, partial(world.crew, *words))


def _converse(world: World, workspace: Path, replies: int) -> None:
    """Each reply calls a tool, which answers with 4 kB."""
    here = str(workspace.resolve())
    folder = world.root / "home/.claude/projects" / re.sub("[^a-zA-Z0-9]", "-", here)
    folder.mkdir(parents=True)
    later = time.strftime("%Y-%m-%dT%H:%M:%S.999Z", time.gmtime())
    call = {"type": "tool_use", "name": "Bash", "input": {"command": "make test"}}
    result = {"type": "tool_result", "content": f"{'Some output. ' * 6}\n" * 50}
    usage = {"input_tokens": 100, "output_tokens": 10}
    with (folder / f"{uuid.uuid4()}.jsonl").open("w") as file:
        for number in range(replies):
            for kind, message in (
                ("assistant", {"id": str(number), "usage": usage, "content": [call]}),
                ("user", {"content": [result]}),
            ):
                line = {"type": kind, "timestamp": later, "cwd": here, "message": message}
                print(json.dumps(line), file=file)


CASES = (the_morning, ten_times_the_morning)
