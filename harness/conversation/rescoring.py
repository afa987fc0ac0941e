"""A scenario's verdict from its saved transcript and its checks as they are now."""

import threading
from collections.abc import Callable
from pathlib import Path

from ..gherkin.lint.problem import shown
from ..masking import Secrets
from .config import Agent
from .errors import Mistake
from .repeats import is_settled
from .replay import Fidelity, Mismatch, Replay
from .reporting import harmless
from .run_context import RunContext
from .saved import Saved, latest
from .script import Script
from .tags import Demands
from .transcript import ConversationResult, Run
from .turns import Turn


def rescore(
    script: Script, scenario: str, place: Path, demands: Callable[[int], Demands], secrets: Secrets
) -> ConversationResult:
    """`demands` gives the scenario's, for a number of runs."""
    assert script.agent
    file, saved = latest(place, secrets.masked(scenario), script.agent.name)
    try:
        runs, unjudged = _replayed(script, script.agent, saved, secrets)
    except Mismatch as mismatch:
        problem = f"{shown(file)} no longer matches the feature: {mismatch}; run the scenario again"
        raise Mistake(harmless(problem)) from None
    planned = saved.planned or len(runs)
    needed = demands(planned).min_passes
    passes = sum(run.outcome == "passed" for run in runs)
    incomplete = saved.incomplete
    if unjudged:
        incomplete = harmless(f"the transcript cannot show whether this holds: {unjudged[0]}")
    elif not (incomplete or is_settled(passes, len(runs), needed, planned)):
        incomplete = "too few runs were saved; run it again with --all-runs"
    result = ConversationResult.of(saved.agent, needed, runs, planned, incomplete)
    result.rescored_from = shown(file)
    result.summary += f", rescored from {file.parent.name}"
    return result


def _replayed(
    script: Script, agent: Agent, saved: Saved, secrets: Secrets
) -> tuple[list[Run], list[str]]:
    if saved.set_up not in (script.set_up, secrets.masked(script.set_up)):
        raise Mismatch("the steps that set up its world or its task have changed")
    turns = [event for run in saved.runs for event in run.events if isinstance(event, Turn)]
    fidelity = Fidelity(saved.has_calls or any(turn.calls for turn in turns), saved.masked)
    runs, unjudged = [], []
    with RunContext(agent, 0, threading.Event()) as context:
        for run in saved.runs:
            replay = Replay(script, context, run, fidelity, secrets)
            try:
                runs.append(Run.of(run.number, run.seconds, replay.play()))
            except Mismatch as mismatch:
                raise Mismatch(f"in run {run.number}, {mismatch}") from None
            unjudged += replay.unjudged
    return runs, unjudged
