import json
import os
import shlex
import shutil
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from crewspec import fakes
from crewspec.crew import git_servers
from crewspec.crew.plugin import why_no_sandbox
from crewspec.machines import merge
from crewspec.machines.fingerprints import BUILD_VARIABLES
from crewspec.world.files import write_launcher

BOT = shlex.join([sys.executable, str(Path(fakes.__file__).with_name("repl.py"))])
GREETINGS = """
    Feature: Greetings
      Scenario: Plain
        When I run "greet"
        Then the output contains "hello"

      @slow
      Scenario: Slow
        When I run "greet"
        Then the output contains "hello"

      Scenario Outline: By name
        When I run "greet <name>"
        Then the output is "hello <name>"

        Examples:
          | name |
          | Zoë  |
          | Bo   |
          | Cy   |
    """
TALK = """
    Feature: Talk
      @repeat:3
      Scenario: Long
        Given a conversation with "bot"
        When I say "hello"
        Then no call failed

      Scenario: Short
        Given a conversation with "bot"
        When I say "hello"
        Then no call failed
    """


class Project:
    """Five scenarios and a test in Python, on a machine with a home of its own."""

    def __init__(self, root):
        self.root, self.path = root, root / "my project"
        for name in ("home", "tmp"):
            (root / name).mkdir(parents=True)
        self.environment = {"PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self.environment |= {"HOME": str(root / "home"), "TMPDIR": str(root / "tmp")}
        self.write("crewspec.yaml", "packs: [cli]\nprograms: {greet: ./bin/greet}")
        self.write("bin/greet", '#!/bin/sh\necho hello "$@"\n').chmod(0o755)
        self.write("features/greetings.feature", GREETINGS)
        self.write("features/test_unit.py", "def test_sum(): assert 1 + 1 == 2")

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return file

    def add_conversations(self):
        agents = {"bot": {"driver": "repl", "command": BOT}}
        settings = {"packs": ["cli", "conversation"], "programs": {"greet": "./bin/greet"}}
        self.write("crewspec.yaml", json.dumps(settings | {"agents": agents}))
        self.write("talk.feature", TALK)

    def command(self, *words):
        done = subprocess.run(
            list(map(str, words)),
            cwd=self.path,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        print(done.stdout)
        return done

    def crewspec(self, *arguments):
        return self.command(sys.executable, "-m", "crewspec.cli", *arguments)

    def shard(self, which, *options):
        folder = f"shards/{which.partition('/')[0]}"
        return self.crewspec("run", "--shard", which, "--report-dir", folder, *options)

    def results(self, folder="reports"):
        return json.loads((self.path / folder / "results.json").read_text())


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "here")


@pytest.fixture(scope="session")
def new_project():
    return Project


@pytest.fixture
def merged(project, monkeypatch, capsys):
    """Runs `crewspec merge` in this process, and gives its exit code and what it printed."""
    monkeypatch.chdir(project.path)
    for name in BUILD_VARIABLES:
        monkeypatch.delenv(name, raising=False)

    def run(*arguments):
        capsys.readouterr()
        try:
            code = merge.main(list(arguments or ["shards"]))
        except SystemExit as end:
            code = end.code
        return code, "".join(capsys.readouterr())

    return run


class Remote:
    """Another machine: a world's sshd and home, with this machine's folder hidden from it."""

    def __init__(self, world, project):
        self._world, self._project = world, project
        self.path, self.python = world.home / "copy", world.bin / "their-python"
        self.keys = world.root / "sshd" / "authorized-keys"
        git_servers.over_ssh(world, self.path)
        self.start_with()

    def start_with(self, *options, variables=()):
        hidden = ["bwrap", "--dev-bind", "/", "/", "--tmpfs", self._project.root]
        python = ["env", f"TMPDIR={self._world.root}/tmp", *variables, sys.executable, "-B"]
        write_launcher(self.python, [*hidden, *python, *options])

    def spec(self, *more):
        ssh = ["ssh=forge", f"ssh_config={self._world.home}/.ssh/config"]
        return "//".join([*ssh, f"python={self.python}", "chdir=copy", *more])

    def copy(self):
        shutil.copytree(self._project.path, self.path)

    def files(self):
        return {path: path.read_bytes() for path in self.path.rglob("*") if path.is_file()}

    def change_crewspec(self):
        other = self._world.home / "packages" / "crewspec"
        shutil.copytree(Path(merge.__file__).parents[1], other)
        (other / "newer.py").touch()
        self.start_with(variables=[f"PYTHONPATH={other.parent}"])


@pytest.fixture
def remote(bare, project):
    if reason := why_no_sandbox():
        pytest.skip(reason)
    return Remote(bare, project)
