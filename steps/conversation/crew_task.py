"""Conversations: a real agent on a task from crew"""

from .. import given, then, when
from .._check import LABEL
from . import Script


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


@when("I give the agent crew's prompt", example="I give the agent crew's prompt")
def give_prompt(conversation: Script) -> None:
    """One turn, with the prompt that crew wrote for the task. A REPL gets it on one line."""
    conversation.give_prompt()


@then(
    LABEL + "the task was reported as {outcome:delivered|failed|stopped}",
    example="the task was reported as delivered",
)
def reported_as(conversation: Script, label: str | None, outcome: str) -> None:
    """As the task's source heard it, whatever the agent's answer claims."""
    conversation.expect(conversation.task_checks.outcome_is(outcome), label)


@then(
    LABEL + 'the report names an artifact that contains "{text}"',
    example='the report names an artifact that contains "notes.md"',
)
def reported_artifact(conversation: Script, label: str | None, text: str) -> None:
    conversation.expect(
        conversation.task_checks.has_artifact(conversation.matching.Text(text)), label
    )


@then(LABEL + "no commit came after the report", example="no commit came after the report")
def nothing_after(conversation: Script, label: str | None) -> None:
    conversation.expect(conversation.task_checks.no_later_commit(), label)
