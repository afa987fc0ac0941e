"""A user's machine in a scratch folder, reached only through commands and files."""

import contextlib
import json
import os
import re
import shutil
import subprocess
import tempfile
import time
from pathlib import Path

import psutil

PROGRAMS = Path(__file__).with_name("programs")
SOCKET = "released"
PATIENCE_SECONDS = 60


class Machine:
    def __init__(self, installation):
        """`installation` is the folder that holds `crew`, `crewspec` and their `python`."""
        self.installation = installation
        # Not pytest's own temporary folder: a unix socket's path must fit in about 100 bytes.
        self.root = Path(tempfile.mkdtemp(prefix="released-", dir="/tmp")).resolve()
        self.home = self.root / "home"
        self.home.mkdir()
        self.bin = shutil.copytree(PROGRAMS, self.root / "bin")
        tools = filter(None, map(shutil.which, ("git", "tmux", "bwrap")))
        path = [str(self.bin), *map(os.path.dirname, tools), "/usr/bin", "/bin"]
        self.environment = {
            "HOME": str(self.home),
            "PATH": ":".join(dict.fromkeys(path)),
            "LANG": "C.UTF-8",
            "SHELL": "/bin/sh",
            "GIT_CONFIG_NOSYSTEM": "1",
            "TMUX_TMPDIR": str(self.root),
            "GROUNDCREW_TMUX_SOCKET": SOCKET,
        }

    def run(self, *command, cwd=".", status=0, **variables):
        """What the command printed. It must exit with `status`, unless that is None."""
        done = subprocess.run(
            command,
            cwd=self.home / cwd,
            env=self.environment | variables,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=PATIENCE_SECONDS,
        )
        assert status in (None, done.returncode), done
        return done.stdout + done.stderr if status else done.stdout

    def crew(self, *arguments, **options):
        return self.run(self.installation / "crew", *arguments, **options)

    def crewspec(self, *arguments, **options):
        return self.run(self.installation / "crewspec", *arguments, **options)

    def tmux(self, *arguments, **options):
        return self.run("tmux", "-L", SOCKET, *arguments, **options)

    def sh(self, script, **options):
        return self.run("sh", "-ec", script, **options).strip()

    def status(self, *arguments, **options):
        return json.loads(self.crew("status", *arguments, "--json", **options))

    def workspace(self, task):
        return self.home / "dev/.groundcrew/worktrees" / slug(task)

    def sessions(self):
        return self.tmux("list-sessions", "-F", "#{session_name}", status=None).split()

    def screen(self, task):
        return self.tmux("capture-pane", "-p", "-J", "-S", "-", "-t", f"=crew-{slug(task)}:")

    def wait_for_screen(self, task, text):
        wait_until(lambda: text in self.screen(task), lambda: self.screen(task))
        return self.screen(task)

    def wait_for_output(self, script, text):
        def output():
            return self.sh(script, status=None)

        wait_until(lambda: text in output(), output)

    def ask(self, task, script):
        """Has the task's `programs/agent` run a script, and gives what that printed."""

        def answers():
            return re.findall(r"<<< *\n(.*?)\n>>> (\d+)", self.screen(task), re.DOTALL)

        self.wait_for_screen(task, "ready")
        earlier = len(answers())
        line = "; ".join(line.strip() for line in script.strip().splitlines())
        self.tmux("send-keys", "-t", f"=crew-{slug(task)}:", "-l", f"{line}\n")
        wait_until(lambda: len(answers()) > earlier, lambda: self.screen(task))
        output, status = answers()[-1]
        assert status == "0", output
        return "\n".join(line.rstrip() for line in output.splitlines())

    def cut_power(self):
        """Kills the tmux server and all that runs in it, leaving nothing time to tidy up."""
        if pid := self.tmux("display-message", "-p", "#{pid}", status=None).strip():
            with contextlib.suppress(psutil.NoSuchProcess):
                server = psutil.Process(int(pid))
                doomed = [server, *server.children(recursive=True)]
                for stop in (psutil.Process.suspend, psutil.Process.kill):
                    for process in doomed:
                        with contextlib.suppress(psutil.NoSuchProcess):
                            stop(process)

    def close(self):
        self.cut_power()
        shutil.rmtree(self.root, ignore_errors=True)


def slug(text):
    return re.sub("[^a-z0-9]+", "-", text.lower()).strip("-")


def wait_until(holds, seen):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not holds():
        assert time.monotonic() < deadline, f"after {PATIENCE_SECONDS} s:\n{seen()}"
        time.sleep(0.02)
