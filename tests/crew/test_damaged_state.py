"""Damages each kind of thing in the state folder, in each way, under a crew that is at work.

It may cost its own task only, and is named. `make test` tries a few; `make test-long` the rest.
"""

import json
import os
import re
import shutil
from itertools import product

import pytest

# The tasks `live`, `ended` and `saved` own what is damaged. `sound` and `new` must not notice.
KINDS = [
    "accepted-configs",
    "accepted-configs/*",
    "attic",
    "attic/*",
    "attic/*/*",
    "attic/*/*/entry.json",
    "attic/*/*/files",
    "attic/*/*/record.json",
    "bell",
    "caches",
    "dispatch.json",
    "forge-scratch",
    "git-programs",
    "groundcrew.jsonl",
    "handovers",
    "handovers/*",
    "last-good-configs",
    "last-good-configs/*",
    "launch-failures.json",
    "ledger",
    "ledger/*ended*",
    "locks",
    "locks/admission",
    "locks/run-todo-txt-live",
    "notices",
    "notices/opened",
    "notices/told",
    "notices/told/*",
    "notices/waiting",
    "package-indexes.json",
    "past",
    "past/*",
    "pull-requests.json",
    "reserve",
    "runs/*ended*",
    "runs/*live*",
    "scratch",
    "screens.json",
    "sessions",
    "sessions/*live",
    "sessions/*live/agent.sh",
    "sessions/*live/bin",
    "sessions/*live/bin/crew",
    "sessions/*live/cache-layers.json",
    "sessions/*live/denied-hosts",
    "sessions/*live/environment.sh",
    "sessions/*live/exit-status",
    "sessions/*live/last-screen",
    "sessions/*live/lifeline",
    "sessions/*live/refusals.json",
    "sessions/*live/sandbox",
    "sessions/*live/sandbox/address",
    "sessions/*live/sandbox/settings",
    "sessions/*live/sandbox/worktrees",
    "sessions/*live/signalled",
    "sessions/*live/signs",
    "sessions/*live/signs/said",
    "sessions/*live/started",
    "sessions/*live/whereabouts.json",
    "sessions/*live/wrapper.sh",
    "sessions/stranger",
    "source-scratch",
    "source-scratch/todo-txt",
    "source-scratch/todo-txt/finished",
    "source-scratch/todo-txt/journal",
    "standings",
    "standings/*",
    "time-worked.json",
    "usage.json",
]


def tear(path, was):
    path.write_bytes(was[: len(was) * 2 // 3] or b'{"ver\xff')


WAYS = {
    "missing": lambda path, was: None,
    "empty": lambda path, was: path.touch(),
    "torn": tear,
    "other JSON": lambda path, was: path.write_text('{"version": 1, "outbox": [7]}'),
    "a folder": lambda path, was: path.mkdir(),
    "a pipe": lambda path, was: os.mkfifo(path),
}
SAMPLE = [("sessions/*live/exit-status", "empty"), ("locks", "empty"), ("ledger/*ended*", "torn")]


def case(kind, way):
    marks = [pytest.mark.sandbox] if "sandbox" in kind else []
    if (kind, way) not in SAMPLE:
        marks.append(pytest.mark.long)
    return pytest.param(kind, way, marks=marks)


CASES = [case(kind, way) for kind, way in product(KINDS, WAYS)]


class Crew:
    def __init__(self, world):
        self.world, self.state, self.said = world, world.places.state, ""

    def __call__(self, line, *, check=True):
        result = self.world.crew.run(line.split(), check=check)
        self.said += result.output
        assert "Traceback" not in result.output
        return result

    def offer(self, *names):
        with (self.world.home / "todo.txt").open("a") as todo:
            todo.writelines(f"Work repo:alpha id:{name}\n" for name in names)

    def launches(self, name):
        return len(self.world.agents.launches(f"todo-txt:{name}"))

    def damage(self, kind, way):
        """Gives the path. What crew has not made yet is damaged all the same."""
        folder, _, name = kind.rpartition("/")
        (parent,) = self.state.glob(folder) if folder else [self.state]
        path = min(parent.glob(name), default=parent / name)
        assert "*" not in path.name
        was = path.read_bytes() if path.is_file() else b""
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
        WAYS[way](path, was)
        return path


@pytest.fixture
def crew(world):
    world.repos.clone("alpha")
    world.config.change({"sources": [{"kind": "todo-txt"}], "notify": "touch ~/told"})
    crew = Crew(world)
    crew.offer("live", "ended", "saved", "sound")
    crew("start")
    for name in ("live", "ended", "saved", "sound"):
        world.agents.live(f"todo-txt:{name}")
    (world.places.workspace("todo-txt:saved") / "notes.md").write_text("findings")
    crew("done --task ended --outcome failed")
    world.expect.eventually("a notice", (world.home / "told").exists, bool)
    crew("cleanup saved")
    (crew.state / "accepted-configs").mkdir()
    (crew.state / "accepted-configs/one").touch()
    return crew


@pytest.mark.parametrize(("kind", "way"), CASES)
def test_damage_costs_its_own_task_only_and_is_named(crew, kind, way):
    path = crew.damage(kind, way)

    status = json.loads(crew("status --json").stdout)
    crew("doctor", check=False)
    crew("report")
    crew.offer("new")
    crew("start --dry-run")
    crew("start")
    crew.world.agents.live("todo-txt:new")
    for line in ("progress on --task sound", "done --task sound", "cleanup sound", "restore"):
        crew(line)

    conditions = {run["taskId"]: run["condition"] for run in status["runs"]}
    assert conditions["todo-txt:sound"] == conditions.get("todo-txt:live", "running") == "running"
    assert [crew.launches(name) for name in ("live", "ended")] == [1, 1]
    assert not crew.world.places.workspace("todo-txt:saved").exists()
    owners = ("pause live", "resume live", "cleanup live", "cleanup ended", "restore saved")
    failures = [result for line in owners if (result := crew(line, check=False)).exit_code]
    if way != "missing" and failures:
        assert str(path) in crew.said or str(path.parent) in failures[0].output, failures[0]


def test_every_kind_that_the_docs_list_is_walked(pytestconfig):
    page = (pytestconfig.rootpath / "docs/state.md").read_text().partition("## The state folder")[2]
    listed = set(re.findall(r"(?m)^\| `([\w.-]+)", page.partition("\n## ")[0]))
    assert listed - {"set-aside"} == {kind.split("/")[0] for kind in KINDS}
