"""Four real crews race for one backlog, with delays and SIGKILLs.

RACE_ISSUES sets the backlog's size, and RACE_SEED the delays and the kills.
"""

import json
import os
import random
import re
import runpy
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
import pytest
from crewspec.fakes.trackers import base, github, jira, linear

# The benchmarks are not installed, and their throwaway host is what each crew here needs.
_bench = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks/world.py"))
IDLE_AGENT, World = _bench["IDLE_AGENT"], _bench["World"]

ISSUES = int(os.environ.get("RACE_ISSUES", 20))
SEED = int(os.environ.get("RACE_SEED", 1))
CREW = str(Path(sys.executable).with_name("crew"))
CREWS, KILL_ODDS, LONGEST_DELAY_SECONDS, PATIENCE_SECONDS = 4, 0.04, 0.3, 120


class Mischief:
    """Holds each request up, and now and then kills a crew in the middle of its tick."""

    def __init__(self, site):
        self.site, self.chance, self.ticks, self.kills = site, random.Random(SEED), {}, 0

    def __call__(self, request):
        time.sleep(self.chance.random() ** 3 * LONGEST_DELAY_SECONDS)
        is_polling = "Issues" in str(request.body) or request.path.endswith(("issues", "jql"))
        if not is_polling and self.chance.random() < KILL_ODDS:
            self._kill(self.chance.choice(list(self.ticks.values())))
        if "crew: claimed" in str(request.body) and self.chance.random() < KILL_ODDS:
            self.site.faults.append("lost answer")

    def _kill(self, tick):
        """Half of the time, its calls to the source live on without it."""
        with suppress(psutil.Error):
            calls = [it for it in tick.children() if it.cmdline()[-1:] and _is_update(it)]
            for process in [tick, *self.chance.choice([calls, []])]:
                process.kill()
            self.kills += 1


def _is_update(process):
    return process.cmdline()[-1].endswith("/update")


def join(world, site, agent):
    world.settings["agents"]["profiles"]["sh"]["command"] = agent
    world.settings["sources"] = [{"kind": site.kind, "environment": site.settings()}]
    world.environment |= {site.secret: base.TOKEN, "GROUNDCREW_MACHINE": "twin"}
    world.save()


@pytest.mark.long
@pytest.mark.parametrize("vendor", [linear.Linear, jira.Jira, github.GitHub])
def test_each_issue_runs_exactly_once(vendor, tmp_path):
    ran = tmp_path / "ran"
    ran.touch()
    with vendor() as site, ExitStack() as stack:
        issues = [site.add(labels=["agent-sh"]) for _ in range(ISSUES)]
        worlds = [stack.enter_context(World([CREW], slots=3, files=1)) for _ in range(CREWS)]
        for world in worlds:
            join(world, site, f'echo "$GROUNDCREW_TASK_ID" >> {ran}; crew done')
        site.on_request = mischief = Mischief(site)
        ticks, left, progressed_at = mischief.ticks, ISSUES, time.monotonic()
        while left and time.monotonic() - progressed_at < PATIENCE_SECONDS:
            for world in worlds:
                if world not in ticks or ticks[world].poll() is not None:
                    ticks[world] = psutil.Popen(
                        [CREW, "start"],
                        env=world.environment,
                        cwd=world.root,
                        stdout=subprocess.DEVNULL,
                    )
            time.sleep(0.2)
            if (waiting := sum(issue.state != "In Review" for issue in issues)) < left:
                left, progressed_at = waiting, time.monotonic()
        site.on_request = lambda request: None
        for world, tick in ticks.items():
            tick.wait()
            world.crew("start")
        shares = [len(list((world.state / "runs").glob("*.json"))) for world in worlds]

    bids = sum("crew: claimed" in str(request.body) for request, _ in site.exchanges)
    figures = f"{mischief.kills} kills, {len(site.exchanges)} requests, {bids} claims posted"
    print(f"\n{site.kind}: {figures}, shares {shares}")
    once_each = {f"{site.kind}:{site.task_id(issue.number)}": 1 for issue in issues}
    assert Counter(ran.read_text().split()) == once_each
    assert (sum(shares), {issue.state for issue in issues}) == (ISSUES, {"In Review"})
    assert mischief.kills


def test_a_machine_that_wakes_up_relieved_stops_its_agent():
    # The minder's duty, with no time to wait before it asks.
    duty = (
        "from groundcrew.config.load import load; from groundcrew.minder import tenure; "
        "from groundcrew.run.snapshot import take_snapshot; tenure.ASK_EVERY_SECONDS = 0; "
        "tenure.Tenure()(load(), take_snapshot())"
    )
    with github.GitHub() as site, World([CREW], files=1) as gone, World([CREW], files=1) as other:
        issue = site.add(labels=["agent-sh"])
        for world in (gone, other):
            join(world, site, IDLE_AGENT)
        gone.dispatch(1)
        gone.run(sys.executable, "-c", duty)
        assert gone.session_processes()
        other.crew("relieve", re.search(r"twin-\w+", site.claims(1)[0])[0])
        other.dispatch(1)
        gone.run(sys.executable, "-c", duty)
        (record,) = (gone.state / "runs").glob("*.json")
        assert json.loads(record.read_text())["outcome"] == "stopped"
        assert not any("sleep" in it.name() for it in gone.session_processes())
        assert (len(list(gone.workspaces.glob("*/up"))), issue.state) == (1, "In Progress")
