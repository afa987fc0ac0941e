"""A source bundle on its own. Only `crewspec source` loads these."""

from __future__ import annotations

from typing import TYPE_CHECKING

import pytest
import yaml

from . import given, then, when

if TYPE_CHECKING:
    from harness.conformance.subject import Subject

_MOST_FETCHED = 5


@given('the bundle has the command "{name}"', example='the bundle has the command "get"')
def has_command(subject: Subject, name: str) -> None:
    if not subject.command(name):
        pytest.skip(f"the bundle has no {name}, which is optional")


@given("a task that may be written to", example="a task that may be written to")
def may_write(subject: Subject) -> None:
    if not subject.writable_task:
        pytest.skip("nothing is written without --write-to ID")
    subject.expect.now("an update command", "a read-only bundle", subject.command("update"))


@when("the bundle lists its tasks", example="the bundle lists its tasks")
def list_tasks(subject: Subject) -> None:
    subject.list_tasks()


@when("list is sent:", doc="yaml", example="list is sent:\nlater: true")
def list_with(subject: Subject, docstring: str) -> None:
    subject.list_tasks(yaml.safe_load(docstring))


@when("the task is claimed", example="the task is claimed")
def claim(subject: Subject) -> None:
    """With a new run id."""
    subject.update({"type": "claimed"})


@when(
    "the task is sent[ {count:d} times]:",
    doc="yaml",
    example="the task is sent 2 times:\n{type: progress, note: half way}",
)
def send(subject: Subject, count: int | None, docstring: str) -> None:
    """With the run id of the latest claim."""
    for _ in range(count or 1):
        subject.update(yaml.safe_load(docstring))


@then(
    "every command and prerequisite can be run", example="every command and prerequisite can be run"
)
def runnable(subject: Subject) -> None:
    missing = subject.missing_programs()
    subject.expect.now("none missing or without its run bit", missing, not missing)


@then("no two ids give the same slug", example="no two ids give the same slug")
def distinct_slugs(subject: Subject) -> None:
    clashes = subject.clashing_ids()
    subject.expect.now("ids that differ in more than case and punctuation", clashes, not clashes)


@then("each listing had the same ids", example="each listing had the same ids")
def stable_ids(subject: Subject) -> None:
    first, *later = ({task.id for task in listing} for listing in subject.listings)
    differing = sorted(set().union(*(first ^ ids for ids in later)))
    subject.expect.now("no id in only one listing", differing, not differing)


@then("get gives the listed tasks as list did", example="get gives the listed tasks as list did")
def get_agrees(subject: Subject) -> None:
    """The first few that are not terminal, and whether the first few that are still are."""
    listed = subject.listings[-1]
    if not listed:
        pytest.skip("the bundle lists no task")
    for task in [task for task in listed if not task.terminal][:_MOST_FETCHED]:
        fetched = subject.get(task.id)
        subject.expect.now(repr(task), fetched, fetched == task)
    for task in [task for task in listed if task.terminal][:_MOST_FETCHED]:
        fetched = subject.get(task.id)
        subject.expect.now(f"{task.id} to be terminal", fetched, fetched.terminal)


@then('get answers "{task_id}" with an error', example='get answers "NO-1" with an error')
def get_fails(subject: Subject, task_id: str) -> None:
    answer = subject.call("get", {"id": task_id})
    subject.expect.now('"ok": false, with a message', answer.data, not answer.ok)


@then("no secret was printed", example="no secret was printed")
def secrets_kept(subject: Subject) -> None:
    leaked = subject.leaked_secrets()
    subject.expect.now("no secret's value on stdout or stderr", leaked, not leaked)


@then("the bundle's folder is unchanged", example="the bundle's folder is unchanged")
def folder_unchanged(subject: Subject) -> None:
    changed = subject.changed_files()
    subject.expect.now("no write to a folder that is read-only when confined", changed, not changed)


@then("every update was acknowledged", example="every update was acknowledged")
def acknowledged(subject: Subject) -> None:
    results = subject.results
    subject.expect.now('"result": "ok"', results, {each.result for each in results} == {"ok"})


@then(
    "the task is not listed as ready, if the bundle said so",
    example="the task is not listed as ready, if the bundle said so",
)
def held_back(subject: Subject) -> None:
    ready = [task.id for task in subject.list_tasks() if task.ready]
    honest = subject.results[-1].ready or subject.writable_task not in ready
    subject.expect.now(f'no {subject.writable_task} after "ready": false', ready, honest)
