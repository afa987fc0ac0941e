"""Runs"""

import json
import os
from datetime import datetime, timedelta

from .. import given, then, when
from . import CrewWorld, matchers
from .repos import has_worktrees
from .sessions import alive


def _record_includes(world: CrewWorld, task: str, wanted: object) -> None:
    world.expect.includes(f"the record of {task}", lambda: world.state.record(task), wanted)


@then(
    '"{task}" is running[ with [a ]worktree[s] of {repos:list}]',
    example='"TASK-1" is running with a worktree of "alpha"',
)
def running(world: CrewWorld, task: str, repos: list[str] | None) -> None:
    """Its record says so, its session is alive, and its agent started in its workspace, or as
    `claude` in its only worktree. Git, the record and the marker agree on the worktrees."""
    task_id = world.contract.task_id(task)
    workspace = os.path.realpath(world.places.workspace(task))
    _record_includes(world, task, {"taskId": task_id, "state": "running"})
    alive(world, task)
    record = world.expect.present(f"a record of {task}", lambda: world.state.record(task))
    launch = world.agents.live(task)
    recorded = os.path.realpath(record["workspaceDirectory"])
    world.expect.now(f"the workspaceDirectory {workspace}", recorded, recorded == workspace)
    may_start_in = [workspace]
    if os.path.basename(launch.argv[0]) == "claude" and len(record["repos"]) == 1:
        may_start_in.append(os.path.join(workspace, record["repos"][0]))
    world.expect.now(f"its agent to start in {workspace}", launch.cwd, launch.cwd in may_start_in)
    if repos:
        has_worktrees(world, task, repos)
        _record_includes(world, task, {"repos": repos})
        marker = {"taskId": task_id, "branch": world.places.branch(task), "repos": repos}
        world.expect.includes(f"the marker of {task}", lambda: world.state.marker(task), marker)


@given(
    '"{task}" has been dispatched[ with {repos:list}]',
    example='"TASK-1" has been dispatched with "alpha"',
    must_succeed=True,
)
def dispatched(world: CrewWorld, task: str, repos: list[str] | None) -> None:
    """Short for: the repos are cloned, the task is listed, a tick has run, its agent started."""
    for repo in repos or []:
        if not world.places.clone(repo).exists():
            world.repos.clone(repo)
    name, _, own_id = world.contract.task_id(task).partition(":")
    designated = {"repos": repos} if repos else {}
    world.source(name).add([{"id": own_id, "title": f"Work on {own_id}", **designated}])
    world.crew.run(world.operations.tick())
    world.agents.latest(task)


@then(
    'the record of "{task}" includes:',
    doc="record",
    example='the record of "TASK-1" includes:\nresumeCount: 1\nartifacts: []',
)
def record_includes(world: CrewWorld, task: str, docstring: str) -> None:
    """Mappings may have more keys, lists match item for item, and `null` means absent."""
    _record_includes(world, task, world.yaml(docstring))


@then('"{task}" has no record', example='"TASK-1" has no record')
def no_record(world: CrewWorld, task: str) -> None:
    world.absent(f"no record of {task}", world.state.record(task))


@then(
    '"{task}" is queued as "{skip_reason}"[ because of "{detail}"]',
    example='"TASK-1" is queued as "repo-not-on-disk" because of "gamma"',
)
def queued(world: CrewWorld, task: str, skip_reason: str, detail: str | None) -> None:
    """The verdict in `dispatch.json`, whose detail mentions the cause."""
    world.expect.eventually(
        f"{task} to wait as {skip_reason}" + (f" because of {detail}" if detail else ""),
        lambda: world.state.verdict(task),
        lambda seen: (
            seen
            and seen["skipReason"] == skip_reason
            and (not detail or matchers.mentions(seen.get("detail", ""), world.expand(detail)))
        ),
    )


@when(
    'the events of "{task}" are {minutes:d} minute[s] older',
    example='the events of "TASK-1" are 2 minutes older',
)
def age_record(world: CrewWorld, task: str, minutes: int) -> None:
    """Stands in for waiting that long."""
    record = world.expect.present(f"a record of {task}", lambda: world.state.record(task))
    for event in record["events"]:
        event["ts"] = f"{datetime.fromisoformat(event['ts']) - timedelta(minutes=minutes):%FT%T}Z"
    world.places.record(task).write_text(json.dumps(record))
