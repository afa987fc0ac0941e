"""The everyday commands, at the sizes for which the TypeScript groundcrew was measured."""

import shlex
import socket
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.timing import Bench
from benchmarks.world import OBEDIENT_AGENT, World
from groundcrew.session import signs
from groundcrew.session.folder import SessionFolder

TASK = "bench:T-1"
CREWSPEC = str(Path(sys.executable).with_name("crewspec"))
_SERVER = (
    "import socket; server = socket.create_server(('127.0.0.1', 0)); open('up', 'w')\n"
    "while True: server.accept()[0].send(b'hi')"
)
_SERVING_AGENT = (
    f"echo new | tee alpha/new >> alpha/package0/module0.py; python3 -c {shlex.quote(_SERVER)}"
)


def one_task(bench: Bench) -> None:
    for _ in range(bench.rounds):
        with World(bench.crew) as world:
            bench.time("dispatch one task", 3, partial(world.dispatch, 1))
            for name, target, *arguments in (
                ("`--help`", 2.5, "--help"),
                ("`artifact add`", 2.5, "artifact", "add", "notes.md", "--task", TASK),
                ("`progress`", 2.5, "progress", "half way", "--task", TASK),
                ("idle tick, one task", 3, "start"),
                ("`status`, one task", 3, "status"),
                ("`done`", 3, "done", "--task", TASK),
            ):
                bench.time(name, target, partial(world.crew, *arguments))
            (world.workspaces / "bench-t-1/up").unlink()
            bench.time("`cleanup`", 2.2, partial(world.crew, "cleanup", TASK))


def many_tasks(bench: Bench) -> None:
    for _ in range(bench.rounds):
        with World(bench.crew, listed=1000, slots=24) as world:
            bench.time("dispatch 24 of 1,000 listed", 9.5, partial(world.dispatch, 24))
            bench.time("idle tick; 24 running, 1,000 listed", 3.5, partial(world.crew, "start"))
            bench.time("`status`; 24 running, 1,000 listed", 5.5, partial(world.crew, "status"))


def confined(bench: Bench) -> None:
    for _ in range(bench.rounds):
        with World(bench.crew, confined=True) as world:
            bench.time("confined: dispatch 1", 9, partial(world.dispatch, 1))
            bench.time("confined: idle tick", 4.5, partial(world.crew, "start"))
            bench.time("confined: `status`", 4.5, partial(world.crew, "status"))
            bench.time("confined: `done`", 4.5, partial(world.crew, "done", "--task", TASK))
            (world.workspaces / "bench-t-1/up").unlink()
            bench.time("confined: `cleanup`", 2.2, partial(world.crew, "cleanup", TASK))
        with World(bench.crew, listed=8, slots=8, confined=True) as world:
            bench.time("confined: dispatch 8", 19.4, partial(world.dispatch, 8))


def inside_the_sandbox(bench: Bench) -> None:
    for _ in range(bench.rounds):
        with World(bench.crew, listed=3, confined=True, agent=OBEDIENT_AGENT) as world:
            world.dispatch(1)
            for name, target, rest in (
                ("activity working", 1, ""),
                ("activity asking", None, "Why"),
                ("artifact add", None, "notes.md"),
                ("progress", None, "working"),
                ("repo add", None, "gamma"),
                ("status", 4.5, ""),
                ("done", 4.5, ""),
            ):
                line = f"crew {name} {rest}"
                bench.time(f"inside the sandbox: `{name}`", target, partial(world.inside, line))
            helpers = sum(process.memory_info().rss for process in world.session_processes())
    bench.note("confined: memory beside each agent (RSS)", f"{helpers / 1e6:.1f} MB", "25 MB")


def hooks(bench: Bench) -> None:
    """What claude runs after each use of a tool, given a large result."""
    with tempfile.TemporaryDirectory() as folder:
        session = SessionFolder(folder)  # an absolute path stands for itself
        session.signs.mkdir()
        line = signs.leaving(session, "PostToolUse")
        call = partial(subprocess.run, line, shell=True, input=b"x" * 100_000, check=True)
        bench.repeat("a hook call, with 100 KB", 1, call)
        if (session.signs / "PostToolUse").stat().st_size != 100_000:
            raise RuntimeError("the hook left no sign")


def reviewing(bench: Bench) -> None:
    for _ in range(bench.rounds):
        with World(bench.crew, confined=True, agent=_SERVING_AGENT) as world:
            world.dispatch(1)
            bench.time("`diff`", None, partial(world.crew, "diff", TASK))
            bench.time("`shell -- true`", None, partial(world.crew, "shell", TASK, "--", "true"))
            bench.time("`doctor REPO`", None, partial(world.crew, "doctor", "alpha"))
            bench.time("`forward`, to the first answer", None, partial(_forward, world))


def _forward(world: World) -> None:
    with world.started("forward", TASK) as output:
        port = int(output.readline().split()[0].rpartition(b":")[2])
        with socket.create_connection(("127.0.0.1", port)) as connection:
            if connection.recv(2) != b"hi":
                raise RuntimeError("the agent's server did not answer")


def catalog(bench: Bench) -> None:
    crew = ["--crew", shlex.join(bench.crew)]
    with tempfile.TemporaryDirectory() as folder:
        run = partial(subprocess.run, cwd=folder, capture_output=True, check=True)
        core = [CREWSPEC, "run", "-m", "catalog and core", "-n", "2", *crew]
        for _ in range(3):
            bench.time("the `@core` catalog, two cores", 550, partial(run, core))


CASES = (one_task, many_tasks, confined, inside_the_sandbox, hooks, reviewing, catalog)
