"""Guards speed without a clock: what each hot command may import, and the processes it starts."""

import json
import sys
from collections import Counter

import pytest

# Runs crew's real entry point, and notes what it loads and starts.
OBSERVED_CREW = """
import os, sys, time
# What crew remembers for a few seconds must not be asked again on a busy machine.
time.monotonic = lambda real=time.monotonic: real() / 100
report, started, before = sys.argv.pop(1), [], set(sys.modules)
sys.addaudithook(lambda event, args: event == "subprocess.Popen" and started.append(args[0]))
from groundcrew.cli.main import run
status = run(sys.argv[1:])
loaded = sorted(set(sys.modules) - before)
import json
with open(report, "w") as file:
    json.dump({"modules": loaded, "programs": [os.path.basename(p) for p in started]}, file)
sys.exit(status)
"""
LIBRARIES = {"groundcrew", "msgspec", "pyjson5"}
SLOW_TO_IMPORT = {"asyncio", "concurrent", "difflib", "email", "http", "logging", "ssl", "tempfile"}
# For a sandbox, an agent's preset, and output that has to be shown.
NOT_FOR_A_PLAIN_TASK = {"socket", "json", "groundcrew.foundation.excerpts"}
TASK = "fixture:TASK-1"


def observe(world, *arguments, without=()):
    report = world.root / "start-up.json"
    world.crew.command[:] = [sys.executable, "-P", "-c", OBSERVED_CREW, str(report)]
    world.crew.run(arguments)
    seen = json.loads(report.read_text())
    packages = {module.partition(".")[0] for module in seen["modules"]}
    installed = {name for name in packages - sys.stdlib_module_names if "cython" not in name}
    assert installed <= LIBRARIES
    assert not packages & SLOW_TO_IMPORT
    assert not [module for module in seen["modules"] if ".pull_requests" in module]
    assert not set(without).intersection(seen["modules"])
    ours = {module.split(".")[1] for module in seen["modules"] if module.startswith("groundcrew.")}
    return ours, Counter(seen["programs"])


def list_tasks(world, count):
    world.repos.clone("alpha")
    world.config.set("orchestrator.maximumInProgress", count)
    world.source().add(
        [{"id": f"TASK-{n + 1}", "title": "Work", "repos": ["alpha"]} for n in range(count)]
    )


def test_help_loads_only_the_parser(world):
    assert observe(world, "--help") == ({"cli", "foundation"}, {})


@pytest.mark.parametrize(
    ("arguments", "unused", "programs"),
    [
        (f"artifact add x --task {TASK}", {"sources", "workspace", "session", "sandbox"}, {}),
        (f"progress x --task {TASK}", {"workspace", "session"}, {"update": 1}),
        (f"done --task {TASK}", {"session"}, {"git": 5, "update": 1}),
        ("start", {"status"}, {"list": 1, "tmux": 1}),
        ("status", set(), {"list": 1, "tmux": 1, "git": 3}),
        (f"cleanup {TASK}", {"status"}, {"update": 1, "tmux": 2, "git": 10}),
    ],
)
def test_a_hot_command_stays_within_its_budget(world, arguments, unused, programs):
    list_tasks(world, 1)
    world.crew.run(["start"])
    packages, started = observe(world, *arguments.split(), without=NOT_FOR_A_PLAIN_TASK)
    assert not packages & {*unused, "setup", "bundles"}
    assert started <= Counter(programs)


def test_status_pays_for_a_clone_and_not_for_its_untouched_worktrees(world):
    list_tasks(world, 4)
    world.crew.run(["start"])
    assert observe(world, "status")[1] <= Counter(list=1, tmux=1, git=3)


def test_cleaning_up_many_asks_tmux_once_and_git_three_times_for_each(world):
    list_tasks(world, 3)
    world.crew.run(["start"])
    for number in (1, 2, 3):
        world.crew.run(["done", "--task", f"fixture:TASK-{number}"])
        world.tmux.kill_for(f"TASK-{number}")
    # Their branches go in one batch of two calls, or in two on a machine that stalls.
    assert observe(world, "cleanup", "--delivered")[1] <= Counter(tmux=1, git=3 + 3 * 3 + 2 * 2)


@pytest.mark.parametrize("count", [1, 6])
def test_dispatch_pays_for_a_clone_once_and_little_for_each_task(world, count):
    list_tasks(world, count)
    _, started = observe(world, "start", without={"groundcrew.agents.preset", "json", "socket"})
    assert started["update"] == count
    assert started <= Counter(list=1, update=count, sh=1, tmux=2 + count, git=3 + 2 * count)


@pytest.mark.sandbox
def test_a_confined_dispatch_asks_git_four_more_things_for_each_task(world):
    list_tasks(world, count := 3)
    _, started = observe(world, "start")
    assert started <= Counter(bwrap=2 + count, sh=1, tmux=2 + count, git=8 + 6 * count)
    assert len(list(world.places.state.glob("git-programs/*"))) == 1
