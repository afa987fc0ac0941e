"""What each step of a conversation's scenario shows in reports, once its runs are over."""

from collections.abc import Iterator

from ..gherkin.step_results import StepResult
from .actions import Action, InWorld
from .reporting import describe_problem, harmless
from .script import Script
from .transcript import MODEL_LABELLED, CheckResult, ConversationResult, Decision, Run, RunProblem


def settle_steps(steps: list[StepResult], script: Script, result: ConversationResult) -> None:
    """So far the steps have only been written down. Say how they went when they were played."""
    actions = [*script.actions, *script.clean_ups]
    for step in steps:
        if not (own := [action for action in actions if action.line == step.line]):
            continue
        events = [event for run in result.runs for event in run.events if event.line == step.line]
        step.seconds = sum(getattr(event, "seconds", 0.0) for event in events)
        step.note = harmless("\n".join(_reasons(result, step.line)))
        if not result.passed and (faults := list(_faults(result, step.line))):
            step.status, step.error = "failed", "\n".join(faults)
        elif not any(_was_taken(action, run) for action in own for run in result.runs):
            step.status = "skipped"


def _was_taken(action: Action, run: Run) -> bool:
    if action.condition:
        decisions = [event for event in run.events if isinstance(event, Decision)]
        if not any(each.met for each in decisions if each.line == action.condition.line):
            return False
    if isinstance(action, InWorld):  # it leaves no event unless it fails
        problems = [event for event in run.events if isinstance(event, RunProblem)]
        return not any(each.line < action.line and each.source != "clean-up" for each in problems)
    events = [event for event in run.events if event.line == action.line]
    return any(getattr(event, "status", "") != "not reached" for event in events)


def _faults(result: ConversationResult, line: int) -> Iterator[str]:
    for run in result.runs:
        for event in (event for event in run.events if event.line == line):
            if isinstance(event, RunProblem):
                yield f"run {run.number}: {describe_problem(event)}"
            elif isinstance(event, CheckResult) and event.status in ("failed", "error"):
                yield f"run {run.number}: found {event.found}"


def _reasons(result: ConversationResult, line: int) -> Iterator[str]:
    for run in result.runs:
        for event in (event for event in run.events if event.line == line):
            if isinstance(event, CheckResult) and event.model_labelled:
                yield f"run {run.number}: {event.status} ({MODEL_LABELLED}): {event.found}"
            elif isinstance(event, Decision) and event.model_labelled:
                outcome = "met" if event.met else "not met"
                yield f"run {run.number}: {outcome} ({MODEL_LABELLED}): {event.found}"
