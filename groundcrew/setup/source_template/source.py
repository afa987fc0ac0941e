#!/usr/bin/env python3
"""A task source for crew. `list`, `get` and `update` are links to this file.

Each call is one process: a JSON request on stdin, a JSON answer on stdout, and anything for crew's
log on stderr. To connect a real backlog, replace `read_backlog`, `read_state` and `write_state`,
and declare the hosts and secrets that they need in source.json.
"""

from __future__ import annotations

import json
import os
import sys
from pathlib import Path
from typing import Any
from urllib.parse import quote


def read_backlog() -> list[dict[str, Any]]:
    """A task has an id and a title, and may have: description, priority (higher goes first),
    repos, agent, blocked, and terminal (finished for good, so its workspace can go)."""
    return list(json.loads(Path(__file__).with_name("tasks.json").read_bytes()))


def state_file(task_id: str) -> Path:
    # The bundle's own folder is read-only in the sandbox; the scratch folder is yours.
    return Path(os.environ["GROUNDCREW_SOURCE_SCRATCH"], quote(task_id, safe="") + ".state")


def read_state(task_id: str) -> str:
    file = state_file(task_id)
    return file.read_text() if file.exists() else "ready"


def write_state(task_id: str, state: str) -> None:
    state_file(task_id).write_text(state)


def list_tasks(request: dict[str, Any]) -> dict[str, Any]:
    tasks = read_backlog()
    return {"tasks": [t for t in tasks if t.get("terminal") or read_state(str(t["id"])) == "ready"]}


def get_task(request: dict[str, Any]) -> dict[str, Any]:
    for task in read_backlog():
        if str(task["id"]) == request["id"]:
            return {"task": task}
    raise LookupError(f"no task has the id {request['id']}")


def update_task(request: dict[str, Any]) -> dict[str, Any]:
    """An event may come twice, and a task is claimed again after a crash or for a follow-up."""
    task, event = get_task(request)["task"], request["event"]
    if event["type"] == "claimed":
        if task.get("terminal"):
            return {"result": "rejected", "reason": "it is finished"}
        write_state(request["id"], "in-progress")
    elif event["type"] == "completed":
        write_state(request["id"], event["outcome"])
        return {"result": "ok", "ready": False}
    return {"result": "ok"}


if __name__ == "__main__":
    command = {"list": list_tasks, "get": get_task, "update": update_task}[Path(sys.argv[0]).name]
    try:
        answer = {"ok": True, "data": command(json.load(sys.stdin))}
    except (LookupError, OSError, ValueError) as error:
        answer = {"ok": False, "error": {"message": str(error)}}
    print(json.dumps(answer))
