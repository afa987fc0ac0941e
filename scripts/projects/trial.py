"""One project, taken twice through a plain worktree and twice through a confined task."""

import os
import shlex
import subprocess
import time
from dataclasses import dataclass
from pathlib import Path

from benchmarks.world import OBEDIENT_AGENT, World, wait_until
from groundcrew.foundation import untrusted
from groundcrew.sandbox.grants import machine, package_settings

from .cases import Case
from .traffic import Traffic

_CHECK = "#!/bin/sh\n! git diff --cached --name-only | grep forbidden\n"
_IGNORED = "node_modules\n.venv\n__pycache__\n.pytest_cache\n.pnp.*\n.yarn\ntarget\n"
# A plain worktree is timed as it copies from its cache, since a task may not link to one.
_COPYING = "export UV_LINK_MODE=copy npm_config_package_import_method=copy"
# A hundred installed files and a hundred cached ones, the same in each task.
_SAMPLE = """{
    git ls-files -oi --exclude-standard ':!*.gitignore' ':!.husky' | sed -n 1,100p
    find ~/.cache ~/.npm ~/.yarn -type f 2> /dev/null | sort | sed -n 1,100p
} | while read -r file"""
# In place, so that it would reach whatever a file is linked to.
_SPOIL = (
    _SAMPLE
    + """; do
    [ -L "$file" ] || { chmod u+w "$file"; echo spoiled-by-an-agent >> "$file"; }
done"""
)
_IS_UNSPOILED = _SAMPLE + '; do if grep -s spoiled-by-an-agent "$file"; then exit 1; fi; done'


@dataclass(frozen=True)
class Figures:
    plain_seconds: float
    seconds: float
    downloaded: int
    # What the task added to the caches and to its own home.
    stored: int


class Trial:
    def __init__(self, case: Case, world: World) -> None:
        self._case, self._world = case, world
        self._clone, self._remote = world.root / "dev/project", world.root / "remote.git"
        (registry := world.root / "registry").mkdir()
        self._traffic = Traffic(registry)
        self._home = Path(world.environment["HOME"])
        url = f"http://{self._traffic.address}"
        world.environment |= _users_settings() | {"REGISTRY": str(registry), "REGISTRY_URL": url}
        for path, text in package_settings.copies(str(self._home)).items():
            if path in (".npmrc", ".pip/pip.conf", ".config/uv/uv.toml"):
                untrusted.write(self._home, path, text.encode())
        world.settings["workspace"]["prepareWorktree"] = case.prepare
        world.settings["agents"]["profiles"]["sh"]["command"] = (
            f"cd $GROUNDCREW_WORKSPACE; {OBEDIENT_AGENT}"
        )
        world.settings["sandbox"] = {"additionalNetwork": [self._traffic.address]}

    def run(self) -> list[Figures]:
        try:
            self._make_clone()
            self._world.environment["HTTPS_PROXY"] = f"http://{self._traffic.address}"
            return [self._task(number, self._by_hand(number)) for number in (1, 2)]
        finally:
            self._traffic.shutdown()
            self._world.end_sessions()
            untrusted.delete(self._world.root)

    def _make_clone(self) -> None:
        source = self._world.root / "sources/project-source"
        source.mkdir(parents=True)
        self._shell(self._case.fetch, source)
        (source / ".gitignore").write_text(_IGNORED)
        untrusted.write(source, "check", _CHECK.encode(), mode=0o755)
        self._shell("git init -qb main && git add . && git commit -qm start", source)
        self._world.run("git", "clone", "-q", "--bare", str(source), str(self._remote))
        self._world.run("git", "clone", "-q", str(self._remote), str(self._clone))
        self._shell(self._case.git_hooks, self._clone)
        # So that the first plain worktree starts cold, as the first task does.
        for cache in (".cache", ".npm", ".yarn", ".local/share/pnpm", "go", ".cargo/registry"):
            untrusted.delete(self._home / cache)

    def _by_hand(self, number: int) -> float:
        worktree = shlex.quote(str(self._world.root / f"plain-{number}"))
        line = f"{_COPYING}; git worktree add -q {worktree}; cd {worktree}; {self._case.prepare}"
        began = time.monotonic()
        self._shell(line, self._clone)
        return time.monotonic() - began

    def _task(self, number: int, plain_seconds: float) -> Figures:
        world = self._world
        workspace, branch = world.workspaces / f"bench-t-{number}", f"crew/bench-t-{number}"
        world.tasks = [{"id": f"T-{number}", "title": "A task", "repos": ["project"]}]
        world.save()
        before = _size_of(world.state / "caches")
        self._traffic.take()
        began = time.monotonic()
        world.crew("start")
        wait_until((workspace / "up").exists)
        seconds, downloaded = time.monotonic() - began, self._traffic.take()

        def do(line: str) -> None:
            (workspace / "step").write_text(f"set -e; cd project; {line}")
            (workspace / "ask").write_text("sh step > output 2>&1\n")
            if (workspace / "answer").read_text().strip() != "0":
                raise RuntimeError(f"{line} failed:\n{(workspace / 'output').read_text()}")

        stored = _size_of(world.state / "caches") - before
        stored += _size_of(workspace / ".groundcrew/home")
        do(_IS_UNSPOILED)
        do(f'test "$(id -u)" != 0; {self._case.tests}')
        do("touch forbidden; git add forbidden; if git commit -m refused; then exit 1; fi")
        do(f"git mv forbidden allowed; git commit -m 'task {number}'; git push origin HEAD")
        self._shell(f"git log -1 --format=%s {branch} | grep -x 'task {number}'", self._remote)
        do(_SPOIL)
        # It may end the agent, which then gives no answer.
        (workspace / "ask").write_text("crew done --outcome delivered > output 2>&1 || : > no\n")
        record = world.state / f"runs/{workspace.name}.json"
        wait_until(lambda: '"delivered"' in record.read_text() or (workspace / "no").exists())
        if (workspace / "no").exists():
            raise RuntimeError(f"crew done failed:\n{(workspace / 'output').read_text()}")
        world.crew("cleanup", f"bench:T-{number}")
        return Figures(plain_seconds, seconds, downloaded, stored)

    def _shell(self, lines: str, folder: Path) -> None:
        self._world.run("sh", "-ec", f"cd {shlex.quote(str(folder))}\n{lines}")


def _users_settings() -> dict[str, str]:
    """What the tools need to run from another home, and to reach the user's indexes."""
    indexes = filter(package_settings.VARIABLES.fullmatch, os.environ)
    names = [*machine.CERTIFICATE_VARIABLES, *indexes, "RUSTUP_HOME"]
    given = {name: os.environ[name] for name in names if name in os.environ}
    return {"RUSTUP_HOME": str(Path.home() / ".rustup")} | given


def _size_of(folder: Path) -> int:
    counted = subprocess.run(["du", "-sk", folder], capture_output=True).stdout.split()
    return int(counted[0]) * 1024 if counted else 0
