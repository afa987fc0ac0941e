"""`crew worker`: from its start to running agents, its probe, its stop, and its next start."""

import shutil
from contextlib import ExitStack
from functools import partial

from benchmarks.timing import Bench
from benchmarks.world import World, wait_until


def worker(bench: Bench) -> None:
    for agents in (1, 10):
        for _ in range(min(bench.rounds, 3)):
            with World(bench.crew, listed=agents, slots=agents, confined=True) as world:
                _leave_cloning_to_it(world)
                _time_two_lives(bench, world, agents)


def _leave_cloning_to_it(world: World) -> None:
    remotes = shutil.move(world.root / "dev", world.root / "remotes")
    urls = {task["repos"][0]: {"url": f"{remotes}/{task['repos'][0]}"} for task in world.tasks}
    world.settings["workspace"]["repositories"] = urls
    world.save()


def _time_two_lives(bench: Bench, world: World, agents: int) -> None:
    def start(life: ExitStack) -> None:
        life.enter_context(world.started("worker"))
        wait_until(lambda: len(list(world.workspaces.glob("*/up"))) == agents)

    for work in ("clone and dispatch", "resume"):
        with ExitStack() as life:
            bench.time(f"`worker`: {work} {agents}", None, partial(start, life))
            probe = partial(world.crew, "worker", "--health")
            bench.time(f"`worker --health`, {agents} running", None, probe)
            bench.time(f"`worker`: pause {agents} and stop", None, life.close)
        for sign in world.workspaces.glob("*/up"):
            sign.unlink()


CASES = (worker,)
