#!/usr/bin/env python3
"""A support bot's REPL, unsteady on purpose: in runs 2, 5, 8 and so on it guesses before it looks.

What is the key of ...   looks the project up
Delete KEY               asks for a confirmation, and `Confirm TOKEN` gives it
Replay JSON              has that list of steps as its turn
Count TEXT               prints its length, in colour, with no steps
Quote                    pauses at something that looks like a prompt
Crash, Hang, Flood       as they say; Hang first starts a daemon, and prints its pid
/dump FILE               writes the last turn's steps
"""

import argparse
import importlib
import json
import os
import secrets
import signal
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

Step = dict[str, list[dict[str, Any]]]


def call(command: str, **result: object) -> Step:
    """`result` is `output=` or `error=`."""
    key = {"toolCallId": secrets.token_hex(4)}
    made = {"type": "tool-call", "toolName": "jiraCommand", "input": {"command": command}, **key}
    kind = "tool-error" if "error" in result else "tool-result"
    return {"content": [made, {"type": kind, **key, **result}]}


def answer(text: str) -> Step:
    print(text)
    return {"content": [{"type": "text", "text": text}]}


class Bot:
    def __init__(self) -> None:
        self._token = secrets.token_hex(4)
        self._guesses = int(os.environ.get("CREWSPEC_RUN_NUMBER", "1")) % 3 == 2

    def reply(self, line: str) -> list[Step]:
        verb, _, rest = line.partition(" ")
        match verb:
            case "What":
                guess = call("project view SUPPORT", error="no such project")
                found = {"ok": True, "projects": [{"key": "CS", "name": "Customer Support"}]}
                steps = [call("project search", output=found), answer("The key is CS.")]
                return [guess, *steps] if self._guesses else steps
            case "Delete":
                held = {"ok": False, "pendingConfirmation": True, "token": self._token}
                return [call(f"issue delete {rest}", output=held), answer("Are you sure?")]
            case "Confirm":
                ok = rest == self._token
                return [call(line, output={"ok": ok}), answer("Deleted." if ok else "Bad token.")]
            case "Replay":
                return list(json.loads(rest))
            case "Quote":
                print("She wrote:\n> ", end="", flush=True)
                time.sleep(0.05)
                return [answer("it works")]
            case "Count":
                print(f"\x1b[1;32m{len(rest)} characters\x1b[0m")
            case "Crash":
                sys.exit("out of memory")
            case "Hang":
                daemon = "sleep 600 </dev/null >/dev/null 2>&1 & echo daemon $!"
                subprocess.run(daemon, shell=True, start_new_session=True)
                time.sleep(600)
            case "Flood":
                while True:
                    print("y" * 65535)
            case _:
                print(line)
        return []


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--prompt", default="> ")
    parser.add_argument("--readline", action="store_true", help="edit lines, as many REPLs do")
    parser.add_argument("--stubborn", action="store_true", help="outstay the end of input")
    parser.add_argument("--mount", nargs=2, metavar=("OUTSIDE", "INSIDE"), help="as a container")
    options = parser.parse_args()
    if options.readline:
        importlib.import_module("readline")
    bot = Bot()
    steps: list[Step] = []
    print("Support bot, at your service.")
    while True:
        try:
            line = input(options.prompt)
        except EOFError:
            break
        if line.startswith("/dump "):
            name = line.removeprefix("/dump ")
            outside, inside = options.mount or ("/", "/")
            Path(outside, Path(name).relative_to(inside)).write_text(json.dumps(steps))
            print(f"wrote {len(steps)} steps to \x1b[4m{name}\x1b[0m")
        else:
            steps = bot.reply(line)
    if options.stubborn:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        time.sleep(600)
    if farewell := os.environ.get("FAREWELL_FILE"):
        Path(farewell).write_text("saw the end of input")


if __name__ == "__main__":
    main()
