"""Showing a failure in the scenario's own terms, in place of a traceback of the harness."""

import textwrap
from functools import partial

import pytest

from ..gherkin.collection import SCENARIO
from ..gherkin.places import short
from ..gherkin.step_results import STEPS, StepResult
from ..world.plugin import WORLD

MARKS = {"passed": "ok", "failed": ">>", "skipped": ""}
MOST_LINES = 60

#: On an item that failed in a step, so that the reports say what the terminal does.
LAST_COMMANDS = pytest.StashKey[list[str]]()


def _shortened(text: str) -> str:
    lines = [line if len(line) < 500 else line[:500] + " ..." for line in text.splitlines()]
    if len(lines) > MOST_LINES:
        half = MOST_LINES // 2
        lines[half:-half] = [f"... {len(lines) - MOST_LINES} lines left out ..."]
    return "\n".join(lines)


def _listing(steps: list[StepResult], depth: int = 0) -> list[str]:
    """Of a step that is made of steps, those are listed only if it failed."""
    lines = []
    for step in steps:
        text = f"{'  ' * depth}{step.keyword} {step.text}"
        place = f"  # {step.path}:{step.line}" if step.path else ""
        lines.append(f"{MARKS[step.status]:>2} {'' if place else step.line:>4}  {text}{place}")
        if step.status == "failed":
            rows = ["| " + " | ".join(row) + " |" for row in step.table or []]
            below = rows + (step.docstring or "").splitlines()
            lines += [" " * (11 + 2 * depth) + line for line in below]
            lines += _listing(step.steps, depth + 1)
    return lines


def _cause(error: pytest.ExceptionInfo[BaseException]) -> str:
    if isinstance(error.value, AssertionError | pytest.fail.Exception) and str(error.value):
        return str(error.value)
    frame = error.traceback[-1]
    return f"{error.exconly()}\nraised at {frame.path}:{frame.lineno + 1}; --full-trace shows more"


def _last_commands(item: pytest.Item, cause: str) -> list[str]:
    if WORLD not in item.stash or not (history := item.stash[WORLD].commands.history):
        return []
    # The subject of the last check may be an agent's in-session command instead.
    commands = dict.fromkeys(map(str, (history[-1], item.stash[WORLD].commands.last)))
    return [command for command in commands if command.partition("\n")[0] not in cause]


def describe(item: pytest.Item, step: StepResult, cause: str, commands: list[str]) -> str:
    scenario = item.stash[SCENARIO]
    heading = f"{short(item.path)}:{step.line}: in {scenario.keyword}: {scenario.name}"
    parts = [
        f"{step.keyword} {step.text}",  # pytest's short summary shows this line
        "\n".join([heading, *_listing(item.stash[STEPS])]),
        _shortened(cause),
    ]
    parts += ["last command:\n" + textwrap.indent(_shortened(each), "  ") for each in commands]
    return "\n\n".join(parts)


@pytest.hookimpl(tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item, call: pytest.CallInfo[None]) -> None:
    """Before pytest makes the report, so that it never words a traceback, which is slow."""
    if not (SCENARIO in item.stash and call.excinfo and call.when == "call"):
        return
    raised = str(call.excinfo.value) or call.excinfo.typename
    if step := next((each for each in item.stash.get(STEPS, []) if each.error == raised), None):
        step.error = cause = _cause(call.excinfo)
        commands = item.stash[LAST_COMMANDS] = _last_commands(item, cause)
        if not item.config.getoption("fulltrace"):
            vars(item)["repr_failure"] = partial(_once, item, describe(item, step, cause, commands))


def _once(item: pytest.Item, description: str, _error: object) -> str:
    """A plugin may run the item again, and it may then fail in another way."""
    del vars(item)["repr_failure"]
    return description
