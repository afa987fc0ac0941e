"""Conversations: a real agent on a task from crew"""

from .. import given, when
from .._check import built_in
from . import Script, checks, matching, task_checks


@given(
    'a crew task "{title}"[ in {repos:list}][, with {others:list} also cloned]:',
    doc="text",
    example='a crew task "Add notes" in "alpha":\nAdd a notes.md that says hello.',
)
def crew_task(
    conversation: Script,
    title: str,
    repos: list[str] | None,
    others: list[str] | None,
    docstring: str,
) -> None:
    """crew dispatches it on throwaway repos. The agent and the shell then run in its workspace."""
    conversation.dispatch(title, docstring, repos or [], others or [])


@when("I give the agent crew's prompt")
def give_prompt(conversation: Script) -> None:
    """One turn, with the prompt that crew wrote for the task. A REPL gets it on one line."""
    conversation.give_prompt()


@built_in(
    "the task was reported as {outcome:delivered|failed|stopped}",
    example="the task was reported as delivered",
)
def reported_as(outcome: str) -> checks.Check:
    """As the task's source heard it, whatever the agent's answer claims."""
    return task_checks.outcome_is(outcome)


@built_in(
    'the report names an artifact that contains "{text}"',
    example='the report names an artifact that contains "notes.md"',
)
def reported_artifact(text: str) -> checks.Check:
    return task_checks.has_artifact(matching.Text(text))


@built_in("no commit came after the report")
def nothing_after() -> checks.Check:
    return task_checks.no_later_commit()
