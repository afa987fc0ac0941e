#!/usr/bin/env python3
"""An agent that follows a script, and keeps a journal of how each action went.

It reads from `$SCRIPTED_AGENT_SCRIPTS`, by default `agent-scripts/` beside itself, which a
confined agent can read because it is on its PATH. The files there are JSON, compiled from the
scenario's YAML:

    SLUG.LAUNCH.json, SLUG.json, any.LAUNCH.json, any.json    the script: the first that exists
    SLUG.LAUNCH.order-N.json                                  more actions, taken while it waits
    NAME.signal                                               ends a `wait: NAME`

It writes SLUG.LAUNCH.jsonl and SLUG.LAUNCH.heartbeat to `agent-journals/`, beside its own folder;
when confined, to `.scripted-agent/` in its workspace. It keeps the heartbeat locked for as long as
it lives, since its pid means nothing outside a sandbox.
"""

from __future__ import annotations

import fcntl
import json
import os
import sys
import time

TYPE_CHECKING = False  # importing typing would be a good part of this program's start-up
if TYPE_CHECKING:
    from subprocess import Popen
    from typing import Any

    Json = dict[str, Any]

HERE = os.path.dirname(os.path.abspath(sys.argv[0]))
SCRIPTS = os.environ.get("SCRIPTED_AGENT_SCRIPTS", os.path.join(HERE, "agent-scripts"))
GLANCE_SECONDS = 0.01
DOZE_AFTER_SECONDS = 30  # a world may be kept for hours
HEARTBEAT_SECONDS = 0.5
CANNOT_RUN = 127


def journal_folder(workspace: str) -> str:
    folder = os.path.join(os.path.dirname(HERE), "agent-journals")
    if not os.access(folder, os.W_OK):
        folder = os.path.join(workspace, ".scripted-agent")
        os.makedirs(folder, exist_ok=True)
    return folder


def load(name: str) -> list[Json] | None:
    try:
        with open(os.path.join(SCRIPTS, name + ".json"), encoding="utf-8") as file:
            return list(json.load(file))
    except FileNotFoundError:
        return None


def execute(action: Json) -> Json:
    import subprocess

    environment = {**os.environ, **action.get("env", {})}
    terminal = action.get("terminal", False)
    pipe = None if terminal else subprocess.PIPE
    try:
        process = subprocess.Popen(
            action["argv"],
            cwd=action.get("cwd"),
            env={name: value for name, value in environment.items() if value is not None},
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
        )
    except OSError as error:
        return {"exit": CANNOT_RUN, "stderr": str(error)}
    given = action.get("input", "").encode()
    printed = process.communicate(given) if given else printed_until_exit(process)
    stdout, stderr = ((each or b"").decode(errors="replace") for each in printed)
    return {"exit": process.wait(), "stdout": stdout, "stderr": stderr, "terminal": terminal}


def printed_until_exit(process: Popen[bytes]) -> tuple[bytes | None, bytes | None]:
    """Not until its pipes close, since a child that it left in the background holds them open."""
    import subprocess
    import threading

    while True:
        exited = process.poll() is not None
        try:
            return process.communicate(timeout=0.05)
        except subprocess.TimeoutExpired as so_far:
            if exited:
                threading.Thread(target=process.communicate, daemon=True).start()
                return so_far.stdout, so_far.stderr


class Agent:
    def __init__(self) -> None:
        workspace = os.environ.get("GROUNDCREW_WORKSPACE", os.getcwd())
        self.slug = os.path.basename(workspace)
        self.folder = journal_folder(workspace)
        self.orders_taken = 0
        self.launch = 1
        while not self.claim_launch_number():
            self.launch += 1

    def file(self, suffix: str) -> str:
        return os.path.join(self.folder, f"{self.slug}.{self.launch}.{suffix}")

    def claim_launch_number(self) -> bool:
        try:
            heartbeat = os.open(self.file("heartbeat"), os.O_CREAT | os.O_EXCL | os.O_WRONLY, 0o644)
        except FileExistsError:
            return False
        fcntl.flock(heartbeat, fcntl.LOCK_EX)
        return True

    def note(self, event: str, **facts: object) -> None:
        line = json.dumps({"event": event, "timestamp": time.time(), **facts})
        with open(self.file("jsonl"), "ab", buffering=0) as journal:
            journal.write(line.encode() + b"\n")

    def work(self) -> None:
        self.note(
            "started", pid=os.getpid(), argv=sys.argv, cwd=os.getcwd(), environment=dict(os.environ)
        )
        for name in (f"{self.slug}.{self.launch}", self.slug, f"any.{self.launch}", "any"):
            script = load(name)
            if script is not None:
                self.follow(script, order=0)
                return
        self.wait(None)

    def follow(self, script: list[Json], order: int) -> None:
        for action in script:
            started = time.time()
            result = self.act(action)
            self.note("action", name=action["name"], order=order, started=started, **result)
            if action["name"] == "exit":
                sys.exit(action["value"])

    def act(self, action: Json) -> Json:
        if "argv" in action:
            result = execute(action)
            said = result.get("stdout", "") + result["stderr"]
            print(f"{action['name']}: exit {result['exit']}\n{said}", end="", flush=True)
            return {"argv": action["argv"], **result}
        if action["name"] == "say":
            print(action["value"], flush=True)
        elif action["name"] == "sleep":
            time.sleep(action["value"])
        elif action["name"] == "wait":
            self.wait(action["value"])
        return {"exit": 0}

    def wait(self, signal: str | None) -> None:
        last_beat = began = time.monotonic()
        while not (signal and os.path.exists(os.path.join(SCRIPTS, signal + ".signal"))):
            order = load(f"{self.slug}.{self.launch}.order-{self.orders_taken + 1}")
            if order is not None:
                self.orders_taken += 1
                self.follow(order, self.orders_taken)
                continue
            if time.monotonic() - last_beat > HEARTBEAT_SECONDS:
                last_beat = time.monotonic()
                if os.path.exists(self.file("heartbeat")):
                    os.utime(self.file("heartbeat"))
            dozing = time.monotonic() - began > DOZE_AFTER_SECONDS
            time.sleep(HEARTBEAT_SECONDS if dozing else GLANCE_SECONDS)


if __name__ == "__main__":
    Agent().work()
