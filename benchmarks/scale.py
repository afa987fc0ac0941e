"""Ten times the usual size, and a watcher left running."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import psutil

from benchmarks.commands import TASK
from benchmarks.timing import Bench
from benchmarks.world import OBEDIENT_AGENT, World, wait_until

IDLE_TICKS = 2000
WARM_UP_TICKS = 100
_A_COPY = "git clone -q dev/alpha copy; git -C copy worktree add -q ../work crew/bench-t-1"
_BY_HAND = """
    git -C copy fetch -q; git -C work rebase -q main; cd copy; git merge -q --ff-only crew/bench-t-1
    git worktree remove ../work; git branch -qD crew/bench-t-1
"""


def ten_times_the_tasks(bench: Bench) -> None:
    for _ in range(3):
        with World(bench.crew, listed=10_000, slots=240) as world:
            bench.time("dispatch 240 of 10,000 listed", None, partial(world.dispatch, 240))
            _time_tick_and_status(bench, world, "240 running, 10,000 listed")


def lingering_records(bench: Bench) -> None:
    with _lingering(bench, 1000) as world:
        for _ in range(3):
            _time_tick_and_status(bench, world, "1,000 lingering", status_target=10)
        _time_cleanup(bench, world, "1,000 lingering")
    with _lingering(bench, 100) as world:
        _time_cleanup(bench, world, "100 lingering")


def lingering_commits(bench: Bench) -> None:
    for tasks in (100, 1000):
        size = f"{tasks:,} lingering, with a commit each"
        with _lingering(bench, tasks) as world:
            for worktree in world.workspaces.glob("*/[!.]*"):
                _commit(world, str(worktree), worktree.parent.name)
            for _ in range(3):
                bench.time(f"`status`; {size}", None, partial(world.crew, "status"))
            _time_cleanup(bench, world, size)


def _time_cleanup(bench: Bench, world: World, size: str) -> None:
    bench.time(
        f"`cleanup --delivered`; {size}", None, partial(world.crew, "cleanup", "--delivered")
    )
    if any(world.workspaces.iterdir()):
        raise RuntimeError("a workspace was left")


@contextmanager
def _lingering(bench: Bench, tasks: int) -> Iterator[World]:
    with World(bench.crew, listed=tasks, slots=tasks, agent="exec sleep 3600") as world:
        world.crew("start")
        world.end_sessions()
        # A thousand `crew done` would take minutes, and the record's format is public.
        for file in (world.state / "runs").iterdir():
            record = json.loads(file.read_text()) | {"state": "complete", "outcome": "delivered"}
            file.write_text(json.dumps(record))
        world.tasks = []
        world.save()
        world.crew("start")
        yield world


def large_repo(bench: Bench) -> None:
    for _ in range(3):
        with World(bench.crew, files=50_000) as world:
            git = ("git", "-C", "dev/alpha", "worktree")
            bare = partial(world.run, *git, "add", "-q", "--detach", str(world.root / "bare"))
            bench.time("50,000 files: `git worktree add` alone", None, bare)
            bench.time("50,000 files: dispatch", None, partial(world.dispatch, 1))
            for name, *rest in (("status",), ("done", "--task", TASK), ("cleanup", TASK)):
                bench.time(f"50,000 files: `{name}`", None, partial(world.crew, name, *rest))


def handover(bench: Bench) -> None:
    for _ in range(bench.rounds):
        with World(bench.crew, listed=2, agent=OBEDIENT_AGENT) as world, world.watching():
            wait_until((world.workspaces / "bench-t-1/up").exists)
            del world.tasks[0]
            world.save_tasks()
            time.sleep(0.2)  # for the watcher to be idle, as it would be
            bench.time("`--watch`: from `done` to the next agent", 10, partial(_hand_over, world))


def idle_watcher(bench: Bench) -> None:
    with World(bench.crew, listed=100, slots=4) as world:
        world.settings["orchestrator"]["pollIntervalMilliseconds"] = 1
        world.save()
        world.count_polls()
        with world.watching() as watcher:
            marks = [WARM_UP_TICKS, WARM_UP_TICKS + IDLE_TICKS // 2, WARM_UP_TICKS + IDLE_TICKS]
            first, middle, last = [_usage_at(world, watcher, tick) for tick in marks]
    halves = [(b[0] - a[0]) / (IDLE_TICKS / 2) * 1000 for a, b in ((first, middle), (middle, last))]
    name = f"idle watcher over {IDLE_TICKS:,} ticks"
    bench.note(f"{name}: CPU a tick", "{:.1f} ms, then {:.1f}".format(*halves), "flat")
    bench.note(f"{name}: memory", f"{first[1] / 1e6:.1f} MB, then {last[1] / 1e6:.1f}", "flat")
    bench.note(f"{name}: open files", f"{first[2]}, then {last[2]}", "flat")


def _time_tick_and_status(
    bench: Bench, world: World, size: str, status_target: float | None = None
) -> None:
    bench.time(f"idle tick; {size}", None, partial(world.crew, "start"))
    bench.time(f"`status`; {size}", status_target, partial(world.crew, "status"))
    peaks = [world.peak_memory(command) / 1e6 for command in ("start", "status")]
    bench.note(f"peak memory of each; {size}", "{:.0f} MB, {:.0f} MB".format(*peaks))


def _hand_over(world: World) -> None:
    world.inside("crew done")
    wait_until((world.workspaces / "bench-t-2/up").exists)


def _usage_at(world: World, watcher: psutil.Process, tick: int) -> tuple[float, int, int]:
    """CPU seconds, resident bytes, and the files that stay open between ticks."""
    wait_until(lambda: world.polls() >= tick)
    lasting = min(watcher.num_fds() for _ in range(2000))
    return sum(watcher.cpu_times()[:2]), watcher.memory_info().rss, lasting


def merging(bench: Bench) -> None:
    for files, commits in ((1000, 3), (10_000, 30)):
        for _ in range(3):
            with World(bench.crew, files=files) as world:
                world.dispatch(1)
                (world.workspaces / "bench-t-1/up").unlink()
                for number in range(commits):
                    _commit(world, str(world.workspaces / "bench-t-1/alpha"), f"new{number}")
                world.crew("done", "--task", TASK)
                _commit(world, "dev/alpha", "meanwhile")
                world.run("sh", "-ec", _A_COPY)
                size = f"{commits} commits, {files:,} files"
                bench.time(f"by hand; {size}", None, partial(world.run, "sh", "-ec", _BY_HAND))
                bench.time(f"`merge`; {size}", None, partial(world.crew, "merge", TASK))


def _commit(world: World, folder: str, name: str) -> None:
    world.run("sh", "-ec", 'cd "$0"; echo > "$1"; git add "$1"; git commit -qm "$1"', folder, name)


CASES = (
    ten_times_the_tasks,
    lingering_records,
    lingering_commits,
    large_repo,
    handover,
    idle_watcher,
    merging,
)
