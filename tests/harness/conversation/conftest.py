import json
import os
import shlex
import subprocess
import sys
import textwrap
import threading
from pathlib import Path

import pytest
from crewspec import fakes
from crewspec.conversation.config import Agent, ReplSettings
from crewspec.conversation.run_context import RunContext

BOT = shlex.join([sys.executable, str(Path(fakes.__file__).with_name("repl.py"))])


class Project:
    """A user's folder, with a HOME of its own and the fake REPL as the agent "bot"."""

    bot = BOT

    def __init__(self, root):
        self.folder, self.home = root / "my project", root / "home"
        self.folder.mkdir()
        self.home.mkdir()
        self.environment = {"HOME": str(self.home), "PATH": os.environ["PATH"], "LANG": "C.UTF-8"}
        self.configure()

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text))
        return path

    def configure(self, **settings):
        agent = {"driver": "repl", "command": BOT, "provides": ["jira"], **settings}
        self.write("crewspec.yaml", json.dumps({"agents": {"bot": agent}}))

    def scenario(self, steps, tags=""):
        """The tags are on line 2, the opening step on line 4, and `steps` from line 5."""
        head = f'Feature: Talk\n{tags}\nScenario: One\nGiven a conversation with "bot"\n'
        return self.write("talk.feature", head + textwrap.dedent(steps).strip() + "\n")

    def start(self, *arguments):
        return subprocess.Popen(
            [sys.executable, "-m", "crewspec.cli", *map(str, arguments)],
            cwd=self.folder,
            env=self.environment,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )

    def crewspec(self, *arguments):
        with self.start(*arguments) as process:
            output = process.stdout.read()
        print(output)
        return subprocess.CompletedProcess(arguments, process.returncode, output)

    def run(self, *arguments):
        return self.crewspec("run", "talk.feature", *arguments)

    def results(self):
        files = sorted(self.folder.glob("reports/conversations/*/*.json"))
        return [json.loads(file.read_text()) for file in files]

    def events(self, kind):
        """Those of the first run of the latest scenario."""
        return [e for e in self.results()[-1]["runs"][0]["events"] if e["type"] == kind]


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path)


@pytest.fixture
def context_for(tmp_path):
    """Makes a context for the given settings, or for the fake REPL with the given options."""
    contexts = []

    def make(options="", settings=None, **more):
        settings = settings or ReplSettings(**{"command": f"{BOT} {options}", **more})
        contexts.append(RunContext(Agent("bot", settings, tmp_path), 1, threading.Event()))
        return contexts[-1]

    yield make
    for context in contexts:
        context.close()


@pytest.fixture
def cast(project):
    """Configures agents that each answer a line with what an expression in Python makes of it."""

    def configure(**expressions):
        agents = {"bot": {"driver": "repl", "command": BOT}}
        for name, expression in expressions.items():
            program = f"""
                import json, os, urllib.request
                get = lambda url: urllib.request.urlopen(url).read().decode()
                steps = []
                while line := input("> "):
                    if line.startswith("/dump "):
                        with open(line[6:], "w") as file:
                            json.dump(steps, file)
                        print("wrote it to", line[6:])
                    else:
                        steps = [{{"content": [{{"type": "text", "text": {expression}}}]}}]
                """
            project.write(f"{name}.py", program)
            agents[name] = {"driver": "repl", "command": f"{shlex.quote(sys.executable)} {name}.py"}
        project.write("crewspec.yaml", json.dumps({"agents": agents}))

    return configure
