"""`make test-night`: thirty tasks on four slots, with the real CLIs, one reboot and no person.

Its name keeps it out of `make test` and `make test-agents`.
"""

import json
import os
import time
from collections import Counter

import pytest
from crewspec.fakes.models.vendors import Vendors
from crewspec.steps.crew import commands, reboots

from . import figures
from .plots import LIMIT_SECONDS, REASONS, TASKS, VERIFY, WORK_SECONDS, Night

SLOTS = 4
MOST_IDLE = 0.05
REBOOT_AFTER_TASKS = 14
# With no request and no limit for this long, nothing more is going to happen.
STILL_SECONDS = WORK_SECONDS / 3 + 45
APIS = {"claude": "messages", "codex": "responses"}
AGENTS = {task: list(APIS)[number % 2] for number, task in enumerate(TASKS)}

pytestmark = [getattr(pytest.mark, "real-agents"), pytest.mark.sandbox]


@pytest.fixture
def model(world):
    """The CLIs tell a usage limit from a busy server only for a subscriber."""
    with Night() as server, Vendors(server, world.home / "certificates") as vendors:
        server.sign_in(world.home)
        world.env |= vendors.subscribe(world.home, fresh=True)
        world.env["CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC"] = "1"
        world.env["PATH"] += os.pathsep + os.environ["CREWSPEC_REAL_AGENTS"]
        yield server


def prepare(world):
    world.repos.clone("alpha")
    for key, value in {
        "sources": [{"kind": "todo-txt"}],
        "agents": {"profiles": {"claude": {"fallback": "codex"}, "codex": {}}},
        "orchestrator.maximumInProgress": SLOTS,
        "workspace.verify": VERIFY,
    }.items():
        world.config.set(key, value)
    lines = (f"Do it repo:alpha id:{task} agent:{agent}\n" for task, agent in AGENTS.items())
    (world.home / "todo.txt").write_text("".join(lines))


def records_of(world):
    files = {task: world.places.runs / f"todo-txt-{task}.json" for task in TASKS}
    return {task: json.loads(file.read_text()) for task, file in files.items() if file.exists()}


def wait_until(model, condition):
    began = time.time()
    while not condition():
        asked = [exchanges[-1].at for exchanges in model.exchanges.values() if exchanges]
        resets = [until for _, until in model.limits.values()]
        if time.time() > max([began, *asked, *resets]) + STILL_SECONDS:
            return
        time.sleep(1)


def is_morning(world, model):
    complete = {task for task, it in records_of(world).items() if it["state"] == "complete"}
    return all(
        task in complete or (exchanges and exchanges[-1].answer == "needs-person")
        for task, exchanges in model.exchanges.items()
    )


def outcome_of(world, task, record):
    """In words that begin with "WRONG" unless it is what the task's plot should come to."""
    status = world.crew.run(["status", f"todo-txt:{task}", "--json"]).stdout
    problems = json.dumps(json.loads(status)["problems"])
    if reason := REASONS.get(TASKS[task]):
        is_true = reason in problems and record.get("outcome") != "delivered"
        return f"waits for a person ({TASKS[task]})" if is_true else f"WRONG: {task}: {problems}"
    clone, branch = world.places.clone("alpha"), record["branch"]
    commit = world.run("git", "-C", str(clone), "rev-parse", branch).stdout.strip()
    result = world.run("git", "-C", str(clone), "show", f"{branch}:result", check=False).stdout
    checked = any(it["passed"] and it["commit"] == commit for it in record.get("checks", []))
    if record.get("outcome") == "delivered" and checked and result == "good\n":
        return "delivered and verified"
    return f"WRONG: {task} ({TASKS[task]}): {record['events'][-3:]} {problems}"


def idle_figures(model, records, began, reboot_at):
    def is_limited(api, at):
        since, until = model.limits.get(api, (0, 0))
        return since <= at < until

    def could_run(task, state, at):
        if state == "queued":  # claude falls back on codex
            return not all(is_limited(APIS[agent], at) for agent in (AGENTS[task], "codex"))
        is_stalled = state in ("overloaded", "usage-limit", "forgot", "rebooted")
        return is_stalled and not is_limited(APIS[records[task]["agentProfile"]], at)

    timelines = {
        task: figures.timeline(record, model.exchanges[task], reboot_at)
        for task, record in records.items()
    }
    ended = max(moments[-1][0] for moments in timelines.values())
    return figures.slot_seconds(timelines, could_run, SLOTS, began, ended), ended - began


def test_a_night_without_a_person(world, model):
    prepare(world)
    began = time.time()
    commands.in_background(world, "watching")
    wait_until(model, lambda: sum(map(bool, model.exchanges.values())) >= REBOOT_AFTER_TASKS)
    commands.stop(world, "interrupted")
    reboots.reboot(world, "reboots")
    reboot_at = time.time()  # only now, since agents ask the model until they are gone
    commands.in_background(world, "watching")
    wait_until(model, lambda: is_morning(world, model))

    records = records_of(world)
    assert set(records) == set(TASKS)
    outcomes = Counter(outcome_of(world, task, record) for task, record in records.items())
    repeats = [
        f"{task} {what}: {model.exchanges[task]}, {record['events']}, rebooted at {reboot_at}"
        for task, record in records.items()
        for what in figures.repeats(record, model.exchanges[task], reboot_at)
    ]
    seconds, length = idle_figures(model, records, began, reboot_at)
    beyond = seconds.pop("beyond the slots")
    idle = {state: round(it, 1) for state, it in seconds.items() if state not in figures.BUSY}
    share = sum(idle.values()) / (SLOTS * length)
    events = Counter(it["event"] for record in records.values() for it in record["events"])
    moved = [task for task, record in records.items() if record["agentProfile"] != AGENTS[task]]

    print(f"\n{len(TASKS)} tasks of {WORK_SECONDS} s, limits of {LIMIT_SECONDS} s: {length:.0f} s")
    print(*(f"{number:3} {outcome}" for outcome, number in outcomes.most_common()), sep="\n")
    print(f"events: {dict(events)}\nwent to the fallback: {len(moved)}\nrepeats: {repeats}")
    print(f"idle while a task could have run: {share:.1%} of slot time; seconds by cause: {idle}")
    print(f"starting: {seconds['starting']:.0f} s; beyond the slots: {beyond:.1f} s")
    assert not [outcome for outcome in outcomes if outcome.startswith("WRONG")]
    assert all(events[it] for it in ("reminded", "carried_on", "continued", "resumed"))
    assert not repeats
    assert beyond < 1
    assert share < MOST_IDLE
