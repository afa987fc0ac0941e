"""Has a released crew do a day's work, and saves the home folder that it leaves.

    .venv/bin/python -m tests.released.record CHECKOUT AGENTS SNAPSHOT

CHECKOUT is the release, after `make .venv/installed` in it. AGENTS is the folder of the real
`claude` and `codex`: build/agents/node_modules/.bin, after `make test-agents`. They are started
only in a network namespace that has loopback alone, against the release's stand-in model.
"""

import argparse
import contextlib
import os
import re
import shutil
import socket
import subprocess
import sys
from pathlib import Path

import psutil

from . import snapshot, transcripts
from .machine import Machine, slug
from .model import ANSWER, stand_in_model

STATE = ".local/state/groundcrew"
NO_SUCH_PID = 9_999_999
CONFIG = """\
// With a comment and trailing commas.
{
  "workspace": { "baseDirectory": "~/dev", "prepareWorktree": "echo prepared > .prepared" },
  "sources": [{ "kind": "todo-txt" }, { "kind": "desk" }],
  "agents": {
    "default": "obedient",
    "profiles": {
      "obedient": { "command": "agent {{prompt}}", "resume": "agent {{sessionId}} {{prompt}}" },
      "claude": {},
      "codex": {},
    },
  },
  "orchestrator": { "maximumInProgress": 5 },
  "sandbox": { "network": ["localhost:8642"] },
  "prompts": { "initial": "{{title}}" },
}
"""
TODO = """\
Cache the price list repo:api id:running
Split the settings repo:api id:paused
Index the orders repo:api id:cut-off
Limit login attempts repo:api
Try the other parser repo:api id:attic
Think of a fruit repo:api agent:claude id:claude
Think of a fruit repo:api agent:codex id:codex
Announce the settings repo:api id:blocked blocked:paused
Buy milk @shop
"""
# A source of the user's own. It goes on offering a task that failed.
DESK = {
    "source.json": '{"protocolVersion": 1, "commands": {"list": "list", "update": "update"}}\n',
    "list": """\
#!/bin/sh
cd "$GROUNDCREW_SOURCE_SCRATCH"
tasks='{"id": "failed", "title": "Port the reports"}'
grep -qs delivered heard || tasks="$tasks"', {"id": "unsent", "title": "Compare the queues"}'
echo '{"ok": true, "data": {"tasks": ['"$tasks"']}}'
""",
    "update": """\
#!/bin/sh
cd "$GROUNDCREW_SOURCE_SCRATCH"
[ -e down ] && exec echo '{"ok": false, "error": {"message": "the desk is down"}}'
echo "$(cat)" >> heard
echo '{"ok": true, "data": {"result": "ok"}}'
""",
}
FEATURE = """\
Feature: Mine

  @MINE-01
  Scenario: A ready task is started
    Given "TASK-1" has been dispatched with "alpha"
    Then "TASK-1" is running

  @MINE-02
  Scenario: A task pauses by itself
    Given "TASK-1" has been dispatched with "alpha"
    Then "TASK-1" is paused
"""


def set_up(machine):
    files = {
        ".gitconfig": "[user]\n\tname = Tester\n\temail = tester@example.com\n",
        ".config/groundcrew/crew.config.jsonc": CONFIG,
        **{f".config/groundcrew/task-sources/desk/{name}": text for name, text in DESK.items()},
        "todo.txt": TODO,
        "side/crew.config.jsonc": '{"workspace": {"baseDirectory": "."}, "sources": []}\n',
        "specs/mine.feature": FEATURE,
    }
    for name, text in files.items():
        file = machine.home / name
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(text)
        file.chmod(0o755 if text.startswith("#!") else 0o644)
    machine.sh("""
        git init -q -b main ../first && cd ../first
        echo one > app.txt; printf '.env\\n.prepared\\n' > .gitignore
        git add .; git commit -qm 'Start the app'; cd
        git clone -q --bare ../first remotes/api.git; git -C remotes/api.git remote remove origin
        git clone -q remotes/api.git dev/api
        rm remotes/api.git/hooks/*.sample dev/api/.git/hooks/*.sample
    """)
    machine.crew("init", "--local", "--yes", cwd="side")


def work(machine, task, script, **variables):
    machine.crew("start", task, **variables)
    machine.ask(task, script)


def let_agent_exit(machine, task):
    machine.tmux("send-keys", "-t", f"=crew-{slug(task)}:", "C-d")
    machine.wait_for_output(f"ls {STATE}/sessions/{slug(task)}", "exit-status")


def commit_aside(name, subject):
    """Never checked out, so that no reflog of HEAD leads to it."""
    tree = f"echo {name} > {name}.txt; git add {name}.txt; git write-tree; git reset -q --hard"
    return f"$(git commit-tree -p HEAD -m '{subject}' $({tree}))"


def commit(name, subject):
    return f"echo {name} > {name}.txt; git add {name}.txt; git commit -qm '{subject}'"


def leave_paused(machine):
    task = "todo-txt:paused"
    script = f"""
        cd api
        {commit("settings", "Add the settings")}
        git branch private {commit_aside("private", "Try it privately")}
        git tag milestone {commit_aside("tagged", "Mark a milestone")}
        echo older > app.txt; git stash push -qm 'older idea'
        echo newer > app.txt; echo sketch > sketch.txt; git stash push -qum 'newer idea'
        git checkout -qb visited; {commit("visited", "Work on a side branch")}
    """
    work(machine, task, script)
    machine.wait_for_output("git -C dev/api log --format=%s --branches", "Work on a side branch")
    machine.ask(
        task,
        f"""
        cd api; git checkout -q -
        {commit("defaults", "Add the defaults")}
        echo staged > app.txt; git add app.txt; echo unstaged > app.txt
        echo untracked > draft.txt; echo TOKEN=paused > .env; echo plan > ../plan.md
        crew progress 'Half way'
        """,
    )
    machine.crew("pause", task, "--reason", "Waiting for a decision")


def leave_delivered(machine):
    queue = machine.status()["queue"]
    task = next(entry["taskId"] for entry in queue if "limit-login" in entry["taskId"])
    script = f"""
        cd api; {commit("limit", "Limit the attempts")}
        crew artifact add https://forge.example/api/pull/7 --kind pr --title Limits --repo api
        crew done --message 'Five a minute'
    """
    work(machine, task, script)
    let_agent_exit(machine, task)


def leave_in_the_attic(machine):
    script = f"""
        cd api; {commit("parser", "Swap the parser")}; {commit("dropped", "Take a wrong turn")}
        git reset -q --hard HEAD~; echo changed > parser.txt; rm app.txt
        echo untracked > draft.txt; echo TOKEN=attic > .env; echo findings > ../findings.md
    """
    work(machine, "todo-txt:attic", script)
    machine.crew("cleanup", "todo-txt:attic", "--force")


def leave_failed_and_unsent(machine):
    work(machine, "desk:failed", "crew done --outcome failed")
    machine.crew("cleanup", "desk:failed")
    work(machine, "desk:unsent", "echo verdict > queues.md; crew artifact add queues.md")
    down = machine.home / STATE / "source-scratch/desk/down"
    down.touch()
    machine.ask("desk:unsent", "crew progress 'Two compared'; crew done --message 'Take the first'")
    let_agent_exit(machine, "desk:unsent")
    machine.crew("start")  # which also starts the one task that is left
    down.unlink()


def leave_conversations(machine, checkout, agents):
    with stand_in_model(machine, checkout / "fakes/model-server", agents):
        for name in ("claude", "codex"):
            machine.crew("start", f"todo-txt:{name}")
            machine.wait_for_screen(f"todo-txt:{name}", ANSWER)
            machine.wait_for_output(f"grep -Rhs --include '*.jsonl' assistant .{name}", ANSWER)
            machine.crew("pause", f"todo-txt:{name}")
    transcripts.trim(machine.home)


def leave_running(machine):
    script = f"cd api; {commit('cache', 'Cache the prices')}"
    work(machine, "todo-txt:running", script, GROUNDCREW_SANDBOX="off")


def leave_cut_off(machine):
    """Confined, with a commit that its supervisor never got to carry to the clone."""
    task = "todo-txt:cut-off"
    machine.wait_for_screen(task, "ready")
    pane = machine.tmux("display-message", "-p", "-t", f"=crew-{slug(task)}:", "#{pane_pid}")
    (supervisor,) = psutil.Process(int(pane)).children()
    supervisor.suspend()
    machine.ask(task, f"cd api; {commit('index', 'Add the index')}")
    machine.cut_power()


def forget_this_machine(machine):
    sessions = machine.home / STATE / "sessions"
    # Made anew at each launch: copies of this machine's ssh and pip settings, and a private /tmp.
    for name in ("kit", "temp"):
        shutil.rmtree(sessions / "todo-txt-cut-off/sandbox" / name)
    # Where the test runs, a stored pid would be a stranger's. No process can have this one.
    for file in sessions.glob("*/started"):
        written = file.stat()
        file.write_text(f"{file.read_text().split()[0]} {NO_SUCH_PID}\n")
        os.utime(file, (written.st_atime, written.st_mtime))
    address = sessions / "todo-txt-cut-off/sandbox/address"
    address.write_text(re.sub(r"/proc/\d+", f"/proc/{NO_SUCH_PID}", address.read_text()))


def leave_results(machine):
    options = ("--wait", "1", "--report-dir", machine.root / "reports", "-p", "no:cacheprovider")
    machine.crewspec("run", "mine.feature", *options, cwd="specs", status=1)
    (machine.home / "specs/reports").mkdir()
    shutil.copy(machine.root / "reports/results.json", machine.home / "specs/reports")


def enter_own_network():
    """Starts again as scripts/test-agents starts its tests: offline, and as an ordinary user."""
    if [name for _, name in socket.if_nameindex()] != ["lo"] or os.getuid() == 0:
        user = str(os.getuid() or 1000)
        isolation = ("--unshare-user", "--uid", user, "--gid", user, "--unshare-net")
        command = ["bwrap", "--dev-bind", "/", "/", *isolation, "--die-with-parent"]
        sys.exit(subprocess.call([*command, *sys.orig_argv]))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    for name in ("checkout", "agents", "snapshot"):
        parser.add_argument(name, type=lambda path: Path(path).resolve())
    given = parser.parse_args()
    enter_own_network()
    with contextlib.closing(Machine(given.checkout / ".venv/bin")) as machine:
        set_up(machine)
        leave_results(machine)
        leave_conversations(machine, given.checkout, given.agents)
        leave_paused(machine)
        leave_delivered(machine)
        leave_in_the_attic(machine)
        leave_running(machine)
        leave_failed_and_unsent(machine)
        leave_cut_off(machine)
        forget_this_machine(machine)
        snapshot.save(machine, given.snapshot)


if __name__ == "__main__":
    main()
