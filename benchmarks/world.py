"""A throwaway host for one measurement. Its source and agent are `sh`, so crew is what is timed."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import IO, Any, Self

import psutil

PATIENCE_SECONDS = 300

_LIST = '#!/bin/sh\nexec cat "${0%/*}/tasks.json"\n'
_UPDATE = """#!/bin/sh\nread -r _\necho '{"ok":true,"data":{"result":"ok"}}'\n"""
IDLE_AGENT = ": > up; exec sleep 3600"
# Runs each line that it is sent, so that a command can be timed from inside its sandbox.
OBEDIENT_AGENT = (
    'mkfifo ask answer; : > up; while read -r line < ask; do eval "$line"; echo $? > answer; done'
)
_GIT_IDENTITY = {
    f"GIT_{role}_{part}": value
    for role in ("AUTHOR", "COMMITTER")
    for part, value in (("NAME", "bench"), ("EMAIL", "bench@example.com"))
}
_templates = tempfile.TemporaryDirectory(prefix="bench-")


def wait_until(condition: Callable[[], object]) -> None:
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(f"still waiting after {PATIENCE_SECONDS} s")
        time.sleep(0.001)


class World:
    def __init__(
        self,
        crew: Sequence[str],
        *,
        listed: int = 1,
        slots: int = 1,
        files: int = 100,
        confined: bool = False,
        agent: str = IDLE_AGENT,
    ) -> None:
        self._crew = list(crew)
        self.root = Path(tempfile.mkdtemp(prefix="bench-"))
        self.state = self.root / "home/.local/state/groundcrew"
        self.workspaces = self.root / "dev/.groundcrew/worktrees"
        self._config = self.root / "home/.config/groundcrew"
        self.environment = {
            "HOME": str(self.root / "home"),
            "PATH": os.environ["PATH"],
            "LANG": "C.UTF-8",
            "TERM": "xterm",
            "TMUX_TMPDIR": str(self.root),
            "GROUNDCREW_TMUX_SOCKET": "bench",
            "GIT_CONFIG_NOSYSTEM": "1",
            **_GIT_IDENTITY,
            **({} if confined else {"GROUNDCREW_SANDBOX": "off"}),
        }
        repos = ["alpha", "beta", "gamma"][:listed]
        for repo in repos:
            url = f"file://{_remote(files)}"
            self.run("git", "clone", "-q", url, str(self.root / "dev" / repo))
        self.tasks: list[dict[str, Any]] = [
            {"id": f"T-{n}", "title": f"Task {n}", "description": "Some words. " * 20}
            | {"repos": [repos[n % len(repos)]]}
            for n in range(1, listed + 1)
        ]
        self._install_source()
        self.settings: dict[str, Any] = {
            "workspace": {"baseDirectory": str(self.root / "dev")},
            "sources": [{"kind": "bench"}],
            "agents": {"default": "sh", "profiles": {"sh": {"command": agent}}},
            "orchestrator": {"maximumInProgress": slots},
        }
        self.save()

    def _install_source(self) -> None:
        bundle = self._config / "task-sources/bench"
        bundle.mkdir(parents=True)
        manifest = {"protocolVersion": 1, "commands": {"list": "list", "update": "update"}}
        (bundle / "source.json").write_text(json.dumps(manifest))
        for name, script in (("list", _LIST), ("update", _UPDATE)):
            (bundle / name).write_text(script)
            (bundle / name).chmod(0o755)

    def save(self) -> None:
        """Write `tasks` and `settings` out."""
        self.save_tasks()
        (self._config / "crew.config.jsonc").write_text(f"// bench\n{json.dumps(self.settings)}")

    def save_tasks(self) -> None:
        answer = {"ok": True, "data": {"tasks": self.tasks}}
        (self._config / "task-sources/bench/tasks.json").write_text(json.dumps(answer))

    def count_polls(self) -> None:
        (self.root / "polls").touch()
        counting = _LIST.replace("exec", f"echo >> {self.root}/polls; exec")
        (self._config / "task-sources/bench/list").write_text(counting)

    def polls(self) -> int:
        return (self.root / "polls").stat().st_size

    def run(self, *argv: str) -> None:
        done = subprocess.run(argv, env=self.environment, cwd=self.root, capture_output=True)
        if done.returncode:
            raise RuntimeError(f"{argv} failed: {(done.stderr or done.stdout).decode()}")

    def crew(self, *arguments: str) -> None:
        self.run(*self._crew, *arguments)

    def peak_memory(self, command: str) -> int:
        """In bytes. Sampled, since the kernel's own figure would count this process's too."""
        crew, peak = self._spawn(command), 0
        with suppress(psutil.NoSuchProcess):
            while crew.poll() is None:
                peak = max(peak, crew.memory_info().rss)
                time.sleep(0.001)
        return peak

    @contextmanager
    def watching(self) -> Iterator[psutil.Process]:
        watcher = self._spawn("start", "--watch")
        try:
            yield watcher
        finally:
            watcher.terminate()
            watcher.wait()

    @contextmanager
    def started(self, *arguments: str) -> Iterator[IO[bytes]]:
        """Gives the output of a command that runs until it is stopped."""
        with self._spawn(*arguments, stdout=subprocess.PIPE) as command:
            try:
                yield command.stdout
            finally:
                command.terminate()

    def _spawn(self, *arguments: str, stdout: int = subprocess.DEVNULL) -> psutil.Popen:
        argv = [*self._crew, *arguments]
        return psutil.Popen(argv, env=self.environment, cwd=self.root, stdout=stdout)

    def dispatch(self, count: int) -> None:
        """A tick, until `count` agents are running."""
        self.crew("start")
        wait_until(lambda: len(list(self.workspaces.glob("*/up"))) >= count)

    def inside(self, line: str) -> None:
        """Have the first task's obedient agent run a shell line."""
        workspace = self.workspaces / "bench-t-1"
        (workspace / "ask").write_text(f"{line}\n")
        if (status := (workspace / "answer").read_text().strip()) != "0":
            raise RuntimeError(f"{line} ended with status {status}")

    def session_processes(self) -> list[psutil.Process]:
        argv = ["tmux", "-L", "bench", "display-message", "-p", "#{pid}"]
        server = subprocess.run(argv, env=self.environment, capture_output=True).stdout.strip()
        return psutil.Process(int(server)).children(recursive=True) if server else []

    def end_sessions(self) -> None:
        processes = self.session_processes()
        argv = ["tmux", "-L", "bench", "kill-server"]
        subprocess.run(argv, env=self.environment, capture_output=True)
        for survivor in psutil.wait_procs(processes, timeout=0.5)[1]:
            with suppress(psutil.NoSuchProcess):
                survivor.kill()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.end_sessions()
        shutil.rmtree(self.root, ignore_errors=True)


@cache
def _remote(files: int) -> Path:
    folder = Path(_templates.name, str(files))
    for number in range(files):
        file = folder / f"package{number // 25}" / f"module{number}.py"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(f"VALUE = {number}\n" * 40)
    environment = {"PATH": os.environ["PATH"], "GIT_CONFIG_NOSYSTEM": "1", **_GIT_IDENTITY}
    script = "git init -qb main && git add . && git -c gc.auto=0 commit -qm start && git gc -q"
    subprocess.run(script, shell=True, cwd=folder, env=environment, check=True)
    return folder
