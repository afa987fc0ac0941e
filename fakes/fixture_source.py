#!/usr/bin/env python3
"""A protocol-1 task source over a JSON store. Installed in a bundle as `list`, `get` and `update`.

It needs no more than a confined source is given. It reads `store.json` in its bundle, which the
scenario writes, and keeps what it learns in its scratch folder: `states.json`, and the journal of
every call, `calls.jsonl`.
"""

from __future__ import annotations

import fcntl
import json
import os
import sys
import time

TYPE_CHECKING = False  # importing typing would be a good part of this program's run time
if TYPE_CHECKING:
    from typing import Any

    Json = dict[str, Any]

BUNDLE = os.path.dirname(os.path.abspath(sys.argv[0]))
STATE_AFTER = {"delivered": "in-review", "failed": "failed", "stopped": "stopped"}
FOREVER = 3600
MOST_LISTED, LONGEST_LISTED = 12, 200


def in_scratch(name: str) -> str:
    return os.path.join(os.environ["GROUNDCREW_SOURCE_SCRATCH"], name)


def load(path: str) -> Json:
    if not os.path.exists(path):
        return {}
    with open(path, encoding="utf-8") as file:
        return dict(json.load(file))


def state_of(entry: Json, states: Json) -> str:
    """The scenario raises an entry's revision to overrule what `update` made of it."""
    moved = states.get(str(entry["task"].get("id")), {})
    return str(moved["state"] if moved.get("revision") == entry["revision"] else entry["state"])


def shown(entry: Json, states: Json) -> Json:
    task: Json = entry["task"]
    return {**task, "terminal": True} if state_of(entry, states) == "done" else task


def move(entry: Json, state: str) -> None:
    with open(in_scratch("states.lock"), "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        states = load(in_scratch("states.json"))
        if state_of(entry, states) == "done":
            return
        states[entry["task"]["id"]] = {"state": state, "revision": entry["revision"]}
        with open(in_scratch("states.new"), "w", encoding="utf-8") as file:
            json.dump(states, file)
        os.replace(in_scratch("states.new"), in_scratch("states.json"))


def update(store: Json, entry: Json, event: Json) -> Json:
    if event["type"] == "claimed" and store.get("rejection"):
        return {"result": "rejected", "reason": store["rejection"]}
    if store.get("moves", True):
        if event["type"] == "claimed":
            move(entry, "in-progress")
        elif event["type"] == "completed":
            move(entry, "ready" if store.get("recurs") else STATE_AFTER[event["outcome"]])
    return {"result": "ok"}


def failure(message: str) -> Json:
    return {"ok": False, "error": {"message": message}}


def answer(store: Json, command: str, request: Json) -> Json:
    states = load(in_scratch("states.json"))
    if command == "list":
        listed = [e for e in store["entries"] if state_of(e, states) in ("ready", "done")]
        return {"ok": True, "data": {"tasks": [shown(entry, states) for entry in listed]}}
    for entry in store["entries"]:
        if entry["task"].get("id") == request["id"]:
            if command == "get":
                return {"ok": True, "data": {"task": shown(entry, states)}}
            return {"ok": True, "data": update(store, entry, request["event"])}
    return failure(f"no task {request['id']}")


def in_brief(tasks: list[Json]) -> Json:
    texts = [json.dumps(task, ensure_ascii=False) for task in tasks[:MOST_LISTED]]
    cut = [text if len(text) <= LONGEST_LISTED else text[:LONGEST_LISTED] + "…" for text in texts]
    return {"count": len(tasks), "first": cut}


def attempt(action: Json) -> Json:
    """Try something that a sandbox may forbid, and say how it went."""
    import subprocess

    path = BUNDLE + os.pathsep + os.environ["PATH"]
    environment = {**os.environ, "PATH": path, **action.get("env", {})}
    try:
        done = subprocess.run(
            action["argv"],
            cwd=action.get("cwd"),
            input=action.get("input", ""),
            env={name: value for name, value in environment.items() if value is not None},
            capture_output=True,
            encoding="utf-8",
            errors="replace",
        )
    except OSError as error:
        return {"name": action["name"], "exit": 127, "output": str(error)}
    return {"name": action["name"], "exit": done.returncode, "output": done.stdout + done.stderr}


def misbehave(kind: str, text: str) -> None:
    if kind == "hang":
        os.fork()  # a child as well, which a time-out has to end too
        time.sleep(FOREVER)
    elif kind == "flood":
        while True:
            sys.stdout.write("x" * 65536)
    elif kind == "crash":
        sys.exit(text)
    elif kind == "print":
        sys.stdout.buffer.write(text.encode())


def main() -> None:
    command = os.path.basename(sys.argv[0])
    call: Json = {"command": command, "args": sys.argv[1:], "timestamp": time.time()}
    call.update(stdin=json.load(sys.stdin.buffer), pid=os.getpid(), environment=dict(os.environ))
    store = load(os.path.join(BUNDLE, "store.json"))
    call["attempts"] = [attempt(action) for action in store.get("attempts", {}).get(command, [])]
    kind, text = store.get("faults", {}).get(command, ("", ""))
    reply = None
    if kind == "fail":
        reply = failure(text)
    elif not kind:
        reply = answer(store, command, call["stdin"])
    call["answer"] = reply
    if command == "list" and reply and reply["ok"]:  # a listing can be huge
        call.update(answer={"ok": True}, listed=in_brief(reply["data"]["tasks"]))
    call["finished"] = time.time()
    with open(in_scratch("calls.jsonl"), "ab", buffering=0) as journal:
        journal.write(json.dumps(call).encode() + b"\n")
    if reply:
        print(json.dumps(reply))
    else:
        misbehave(kind, text)


if __name__ == "__main__":
    main()
