"""Fixtures for testing the toolkit itself. Its plugin is loaded by pytest.ini."""

import os
import shutil
import signal
import subprocess
import sys
import tempfile
import textwrap
from pathlib import Path

import pytest
from crewspec.crew.world import CrewWorld

pytest_plugins = ["pytester"]

# A shell's background job ignores Ctrl-C, and so would each program that a test interrupts.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture
def bare(worlds_folder):
    """A world whose `crew` is `sh`, for tests of the harness that need no real one."""
    world = CrewWorld(Path(tempfile.mkdtemp(dir=worlds_folder)), wait=30, crew=[shutil.which("sh")])
    yield world
    world.close()
    shutil.rmtree(world.root)


class AuthorsFolder:
    """A user's own project, in which `crewspec` is run as they would run it."""

    def __init__(self, path):
        self.path = path
        (path / ".git").mkdir()

    def write(self, name, text):
        file = self.path / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(textwrap.dedent(text).lstrip("\n"), "utf-8")
        return file

    def start(self, *arguments):
        return subprocess.Popen(
            [sys.executable, "-m", "crewspec.cli", *arguments],
            cwd=self.path,
            env={name: value for name, value in os.environ.items() if "PYTEST" not in name},
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
            start_new_session=True,
        )

    def crewspec(self, *arguments):
        with self.start(*arguments) as process:
            output = process.stdout.read()
        return subprocess.CompletedProcess(arguments, process.returncode, output)


@pytest.fixture
def author(tmp_path):
    return AuthorsFolder(tmp_path)
