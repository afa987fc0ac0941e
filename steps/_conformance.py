"""A source bundle on its own. Only `crewspec source` loads these."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest
import yaml

from . import given, then, when

if TYPE_CHECKING:
    from harness.conformance.bundle import Bundle

_MOST_FETCHED = 5


@given('the bundle has the command "{name}"', example='the bundle has the command "get"')
def has_command(bundle: Bundle, name: str) -> None:
    if not bundle.command(name):
        pytest.skip(f"the bundle has no {name}, which is optional")


@given('the bundle takes the event "{name}"', example='the bundle takes the event "finished"')
def takes_event(bundle: Bundle, name: str) -> None:
    if name not in bundle.manifest.extra_events:
        pytest.skip(f"the bundle's extraEvents has no {name}, which is optional")


@given("a task that may be written to")
def may_write(bundle: Bundle) -> None:
    if not bundle.writable_task:
        pytest.skip("nothing is written without --write-to ID")
    bundle.expect.now("an update command", "a read-only bundle", bundle.command("update"))


@when("the bundle lists its tasks")
def list_tasks(bundle: Bundle) -> None:
    bundle.list_tasks()


@when("list is sent:", doc="yaml", example="list is sent:\nlater: true")
def list_with(bundle: Bundle, docstring: str) -> None:
    bundle.list_tasks(yaml.safe_load(docstring))


@when("the task is claimed")
def claim(bundle: Bundle) -> None:
    """With a new run id."""
    bundle.update({"type": "claimed"})


@when(
    "the task is sent[ {count:d} times]:",
    doc="yaml",
    example="the task is sent 2 times:\n{type: progress, note: half way}",
)
def send(bundle: Bundle, count: int | None, docstring: str) -> None:
    """With the run id of the latest claim."""
    for _ in range(count or 1):
        bundle.update(yaml.safe_load(docstring))


@then("every command and prerequisite can be run")
def runnable(bundle: Bundle) -> None:
    missing = bundle.missing_programs()
    bundle.expect.now("none missing or without its run bit", missing, not missing)


@then("no two ids give the same slug")
def distinct_slugs(bundle: Bundle) -> None:
    clashes = bundle.clashing_ids()
    bundle.expect.now("ids that differ in more than case and punctuation", clashes, not clashes)


@then("each listing had the same ids")
def stable_ids(bundle: Bundle) -> None:
    first, *later = ({task.id for task in listing} for listing in bundle.listings)
    differing = sorted(set().union(*(first ^ ids for ids in later)))
    bundle.expect.now("no id in only one listing", differing, not differing)


@then("get gives the listed tasks as list did")
def get_agrees(bundle: Bundle) -> None:
    """The first few that are not terminal, and whether the first few that are still are."""
    listed = bundle.listings[-1]
    if not listed:
        pytest.skip("the bundle lists no task")
    for task in [task for task in listed if not task.terminal][:_MOST_FETCHED]:
        fetched = bundle.get(task.id)
        bundle.expect.now(repr(task), fetched, fetched == task)
    for task in [task for task in listed if task.terminal][:_MOST_FETCHED]:
        fetched = bundle.get(task.id)
        bundle.expect.now(f"{task.id} to be terminal", fetched, fetched.terminal)


@then('get answers "{task_id}" with an error', example='get answers "NO-1" with an error')
def get_fails(bundle: Bundle, task_id: str) -> None:
    answer = bundle.call("get", {"id": task_id})
    bundle.expect.now('"ok": false, with a message', answer.data, not answer.ok)


@then("no secret was printed")
def secrets_kept(bundle: Bundle) -> None:
    leaked = bundle.leaked_secrets()
    bundle.expect.now("no secret's value on stdout or stderr", leaked, not leaked)


@then("the bundle's folder is unchanged")
def folder_unchanged(bundle: Bundle) -> None:
    changed = bundle.changed_files()
    bundle.expect.now("no write to a folder that is read-only when confined", changed, not changed)


@then("every update was acknowledged")
def acknowledged(bundle: Bundle) -> None:
    results = bundle.results
    bundle.expect.now('"result": "ok"', results, {each.result for each in results} == {"ok"})


@then("the task is not listed as ready, if the bundle said so")
def held_back(bundle: Bundle) -> None:
    ready = [task.id for task in bundle.list_tasks() if task.ready]
    honest = bundle.results[-1].ready or bundle.writable_task not in ready
    bundle.expect.now(f'no {bundle.writable_task} after "ready": false', ready, honest)


@then("the task is terminal, or no longer listed")
def closed(bundle: Bundle) -> None:
    still_open = [task.id for task in bundle.list_tasks() if not task.terminal]
    is_closed = bundle.writable_task not in still_open
    bundle.expect.now(f"no open task {bundle.writable_task}", still_open, is_closed)
