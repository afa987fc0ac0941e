"""One poll of the GitHub forge, confined, as a tick makes it."""

import os
from functools import partial
from importlib import import_module
from itertools import cycle
from unittest.mock import patch

from benchmarks.timing import Bench
from benchmarks.world import World
from groundcrew.config import load
from groundcrew.forges.forge import Forge, configured
from groundcrew.forges.protocol import Reference


def _poll(forge: Forge, wanted: list[Reference]) -> None:
    if unknown := forge.poll(wanted).unknown:
        raise RuntimeError(next(iter(unknown.values())))


def forge_poll(bench: Bench) -> None:
    token = import_module("crewspec.fakes.trackers.base").TOKEN
    stand_in = import_module("crewspec.fakes.forges.github").GitHubForge
    for count in (50, 500):
        with World(bench.crew, confined=True) as world, stand_in(world.root / "github") as site:
            repo = site.add_repo()
            repo.bare.commit("main", {"README.md": "hello\n"})
            for number in range(count):
                repo.bare.commit(f"task-{number}", {f"{number}.md": "work\n"})
                pull = repo.open_pull(f"task-{number}")
                repo.bare.git("pack-refs", "--all")
                for job in range(5):
                    pull.check(f"job {job}", "SUCCESS")
                pull.review("COMMENTED", "Some words. " * 20, [("a.py", 1, "A remark.")] * 3)
                pull.comment("Some words. " * 20, author=f"passer-by-{number % 20}")
            world.settings["forges"] = [{"kind": "github", "environment": site.settings()}]
            world.save()
            wanted = [Reference(site.remote(repo), number) for number in repo.pulls]
            name = f"GitHub, a poll of {count} pull requests"
            with patch.dict(os.environ, world.environment | {site.secret: token}, clear=True):
                poll = partial(_poll, configured(load.load())["github"], wanted)
                requests, points = len(site.exchanges), site.points
                poll()
                replies = [reply for _, reply in site.exchanges[requests:]]
                bench.note(
                    f"{name}: cost", f"{len(replies)} requests, {points - site.points} points"
                )
                # Working its answers out would take the stand-in most of the time.
                with patch.object(site, "answer", side_effect=cycle(replies)):
                    bench.repeat(name, None, poll)


CASES = (forge_poll,)
