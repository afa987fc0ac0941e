"""A result as the terminal shows it: every check of every run."""

import re
from collections.abc import Iterator

from .results import Problem, Result, Run, Verdict
from .turns import Usage

MARKS = {"passed": "pass", "failed": "FAIL", "error": "ERROR", "not reached": "-"}
CULPRITS = {
    "agent": "the agent",
    "command": "a command",
    "clean-up": "the clean-up",
    "set-up": "crew",
}
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")


def describe(result: Result) -> str:
    lines = [result.summary + _spent(result.usage)]
    for run in result.runs:
        lines += _run(run)
    unsteady = [check for check in result.checks if check.passes < len(result.runs)]
    if len(result.runs) > 1 and unsteady:
        lines.append("  checks that did not always pass")
        lines += [f"    {c.passes}/{len(result.runs)}   {c.label}" for c in unsteady]
    return harmless("\n".join(lines))


def describe_problem(problem: Problem) -> str:
    return f"{CULPRITS[problem.source]} {problem.message}"


def harmless(text: str) -> str:
    """What an agent printed must not steer the reader's terminal."""
    return _CONTROL.sub(lambda match: f"\\x{ord(match[0]):02x}", text)


def _run(run: Run) -> Iterator[str]:
    yield f"  run {run.number}: {run.outcome}, {run.seconds:.1f} s{_spent(run.usage)}"
    for event in run.events:
        if isinstance(event, Problem):
            yield f"    BROKE {describe_problem(event)}"
            yield from (f"          | {line}" for line in event.output.splitlines())
        elif isinstance(event, Verdict):
            unreached = " (not reached)" if event.status == "not reached" else ""
            yield f"    {MARKS[event.status]:<5} {event.label}{unreached}"
            if event.status != "passed" and event.found:
                yield "          found: " + event.found.replace("\n", "\n          ")


def _spent(usage: Usage) -> str:
    text = ""
    if usage.input_tokens is not None:
        text += f", {usage.input_tokens:,} tokens in and {usage.output_tokens or 0:,} out"
    return text if usage.cost_usd is None else f"{text}, ${usage.cost_usd:.4f}"
