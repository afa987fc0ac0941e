"""Each shipped bundle, confined, with a large backlog. A tracker's time includes its stand-in's."""

from functools import partial
from importlib import import_module
from itertools import product
from typing import Any

from benchmarks.timing import Bench
from benchmarks.world import World


def _work_through(bench: Bench, world: World, name: str, task: str) -> None:
    world.save()
    bench.time(f"{name}: dispatch 1", None, partial(world.dispatch, 1))
    bench.time(f"{name}: idle tick", None, partial(world.crew, "start"))
    bench.time(f"{name}: `done`", None, partial(world.crew, "done", "--task", task))


def bundle_todo_txt(bench: Bench) -> None:
    for count in (10, 10_000):
        lines = ["(A) First repo:alpha id:1"]
        lines += [f"(B) Fix thing number {n} +web repo:alpha" for n in range(1, count)]
        for _ in range(bench.rounds):
            with World(bench.crew, confined=True) as world:
                (world.root / "home/todo.txt").write_text("\n".join(lines))
                world.settings["sources"] = [{"kind": "todo-txt"}]
                _work_through(bench, world, f"todo.txt, {count:,} tasks", "todo-txt:1")


def _stand_ins() -> dict[str, Any]:
    return {
        vendor: getattr(import_module(f"crewspec.fakes.trackers.{vendor.lower()}"), vendor)
        for vendor in ("Linear", "Jira", "GitHub")
    }


def _connect(world: World, site: Any) -> None:
    world.environment[site.secret] = import_module("crewspec.fakes.trackers.base").TOKEN
    world.settings["sources"] = [{"kind": site.kind, "environment": site.settings()}]
    world.save()


def bundle_trackers(bench: Bench) -> None:
    for vendor, stand_in in _stand_ins().items():
        for _ in range(bench.rounds):
            with stand_in() as site, World(bench.crew, confined=True) as world:
                for _ in range(1000):
                    site.add(
                        description="Some words. " * 20 + "\nRepos: alpha", labels=["agent-sh"]
                    )
                _connect(world, site)
                task = f"{site.kind}:{site.task_id(1)}"
                _work_through(bench, world, f"{vendor}, 1,000 issues", task)


def bundle_relieve(bench: Bench) -> None:
    """Four machines have as many tasks each, and one of them is gone."""
    for (vendor, stand_in), count in product(_stand_ins().items(), (4, 40)):
        for _ in range(bench.rounds):
            with stand_in() as site, World(bench.crew, confined=True) as world:
                for number in range(4 * count):
                    mark = f"crew claim of round 1 by crew-{number % 4:08} from Todo"
                    site.add(state="In Progress", comments=[f"**crew: claimed**\n\n`{mark}`"])
                _connect(world, site)
                relieve = partial(world.crew, "relieve", "crew-00000000")
                bench.time(f"{vendor}: `relieve` of {count} tasks", None, relieve)


CASES = (bundle_todo_txt, bundle_trackers, bundle_relieve)
