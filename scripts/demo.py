"""`make demo`: the real crew works a todo.txt backlog in a throwaway home, with scripted agents."""

import shlex
import sys
import tempfile
from pathlib import Path

from harness import operations
from harness.crew.plugin import default_command, why_no_sandbox
from harness.crew.world import CrewWorld

BACKLOG = """\
(A) Add a health check repo:api id:health
(B) Rename the user field everywhere repos:api,web id:rename
Compare the queue libraries @crew id:queues
Fix the dark theme repo:mobile id:theme
Buy milk
"""
SCRIPTS = {
    "todo-txt:health": """
        - write: {api/health.py: "STATUS = 'ok'"}
        - commit: {repo: api, message: Add a health check}
        - artifact: {locator: crew/todo-txt-health, kind: branch, repo: api}
        - done: {outcome: delivered, message: Added the check}
    """,
    "todo-txt:rename": """
        - write: {api/app.txt: account, web/app.txt: account}
        - commit: {repo: api, message: Rename user to account}
        - commit: {repo: web, message: Follow the API's new field name}
        - done: {outcome: delivered, message: Renamed it in both repos}
    """,
    "todo-txt:queues": """
        - write: {comparison.md: None of them runs offline.}
        - artifact: {locator: comparison.md, kind: document}
        - done: {outcome: failed, message: No candidate meets the requirements}
    """,
}


def main() -> None:
    if reason := why_no_sandbox():
        sys.exit(f"The demo runs its agents in the sandbox, but {reason}. See docs/sandbox.md.")
    with tempfile.TemporaryDirectory(prefix="crew-demo-", dir="/tmp") as folder:
        root = Path(folder).resolve() / "world"
        world = CrewWorld(root, wait=60, crew=shlex.split(default_command()), confined=True)
        try:
            work_the_backlog(world)
        finally:
            world.close()
    print("\nThe demo's files and processes are gone. The README shows how to use your own repos.")


def work_the_backlog(world: CrewWorld) -> None:
    todo = world.home / "todo.txt"
    todo.write_text(BACKLOG)
    world.config.change({"sources": [{"kind": "todo-txt"}]})
    for repo in ("api", "web"):
        world.repos.clone(repo)
    for task, script in SCRIPTS.items():
        world.agents.script(script, task)

    show("cat ~/todo.txt", todo.read_text())
    crew(world, operations.tick())
    for task in SCRIPTS:
        world.agents.outcome(task, "done").succeeded()
    crew(world, operations.status())
    crew(world, operations.status("todo-txt:health"))
    for repo in ("api", "web"):
        log = ("log", "--format=%h %s (%S)", "--branches=crew/*", "--not", "main")
        commits = world.run("git", *log, cwd=world.places.clone(repo)).stdout
        show(f"git -C ~/dev/{repo} log --branches='crew/*' --not main", commits)
    show("cat ~/todo.txt", todo.read_text())


def crew(world: CrewWorld, arguments: list[str]) -> None:
    show(shlex.join(["crew", *arguments]), world.crew.run(arguments).output)


def show(command: str, output: str) -> None:
    print(f"\n$ {command}\n{output.rstrip()}", flush=True)


if __name__ == "__main__":
    main()
