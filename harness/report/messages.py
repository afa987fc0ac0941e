"""Cucumber Messages: the stream that Cucumber's own formatters and services read.

They are plain data here, since the library's classes take longer than a small scenario does.
The tests hold them to Cucumber's schema.
"""

import contextlib
import json
import platform
from collections.abc import Iterator
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple

from ..masking import MASK
from ..world.files import Json
from . import results
from .cucumber import NANOSECONDS, error_of, verdict_outside_steps
from .pickles import Pickles
from .results import Results, Scenario

PROTOCOL = "34.2.0"
GHERKIN = "text/x.cucumber.gherkin+plain"
RUN = "run"
HOOK = "outside-the-steps"

#: The key of an envelope, and what it holds.
Message = tuple[str, Json]


class _Outcome(NamedTuple):
    """Of a step, or of the hook that stands for all that is not a step."""

    step: Json
    status: str
    seconds: float = 0.0
    message: str | None = None


def dumps(run: Results, pickles: Pickles) -> str:
    return "".join(results.dumps({kind: body}) + "\n" for kind, body in _messages(run, pickles))


def documents_in(path: Path) -> dict[str, Any]:
    """By text, those of a stream that were parsed for its run. A damaged one gives fewer."""
    found: dict[str, Any] = {}
    with contextlib.suppress(OSError, ValueError, LookupError), path.open("rb") as stream:
        next(stream, None)  # the meta
        while source := json.loads(stream.readline()).get("source"):
            document = json.loads(stream.readline())["gherkinDocument"]
            if MASK not in source["data"]:  # which was parsed for the report, with its IDs
                found.setdefault(source["data"], document)
    return found


def _messages(run: Results, pickles: Pickles) -> Iterator[Message]:
    found = [(each, pickle) for each in run.selected if (pickle := pickles.of(each))]
    yield "meta", _meta(run.platform)
    for path, document in pickles.documents.items():
        yield "source", {"data": run.sources[path], "mediaType": GHERKIN, "uri": path}
        yield "gherkinDocument", document
    for pickle in {pickle["id"]: pickle for _, pickle in found}.values():
        yield "pickle", pickle
    hook = {"id": HOOK, "name": "Outside the steps", "type": "AFTER_TEST_CASE"}
    yield "hook", {**hook, "sourceReference": {}}
    yield "testRunStarted", {"id": RUN, "timestamp": _time(run.started)}
    for number, (scenario, pickle) in enumerate(found):
        yield from _test_case(f"case-{number}", scenario, pickle, run.started)
    end: Json = {"success": not run.failed, "timestamp": _time(run.started + run.seconds)}
    if problems := "\n".join(run.problems):
        end |= {"message": problems, "exception": {"type": "Problem", "message": problems}}
    yield "testRunFinished", {**end, "testRunStartedId": RUN}


@cache
def _meta(machine: str) -> Json:
    system, _, cpu = machine.partition(" ")
    return {
        "implementation": {"name": "crewspec", "version": version("groundcrew")},
        "protocolVersion": PROTOCOL,
        "runtime": {"name": "Python", "version": platform.python_version()},
        "os": {"name": system},
        "cpu": {"name": cpu},
    }


def _test_case(case: str, scenario: Scenario, pickle: Json, otherwise: float) -> Iterator[Message]:
    outcomes, attempt = list(_outcomes(case, scenario, pickle)), f"{case}-started"
    plan = {"id": case, "pickleId": pickle["id"], "testSteps": [each.step for each in outcomes]}
    yield "testCase", {**plan, "testRunStartedId": RUN}
    now = next((step.started for step in scenario.steps if step.started), otherwise)
    moment = _time(now)
    yield "testCaseStarted", {"attempt": 0, "id": attempt, "testCaseId": case, "timestamp": moment}
    for step, status, seconds, message in outcomes:
        which = {"testCaseStartedId": attempt, "testStepId": step["id"]}
        yield "testStepStarted", {**which, "timestamp": moment}
        now += seconds
        moment = _time(now)
        result = {"duration": _time(seconds), "status": status.upper()}
        if message is not None:
            result["message"] = message
        yield "testStepFinished", {**which, "testStepResult": result, "timestamp": moment}
    end = {"testCaseStartedId": attempt, "timestamp": moment, "willBeRetried": False}
    yield "testCaseFinished", end


def _outcomes(case: str, scenario: Scenario, pickle: Json) -> Iterator[_Outcome]:
    for number, written in enumerate(pickle["steps"]):
        test_step = {"id": f"{case}-{number}", "pickleStepId": written["id"]}
        if number < len(scenario.steps):
            step = scenario.steps[number]
            message = "\n".join(filter(None, [error_of(step, scenario), step.note])) or None
            yield _Outcome(test_step, step.status, step.seconds, message)
        else:
            yield _Outcome(test_step, "skipped")
    if verdict := verdict_outside_steps(scenario):
        status, message = verdict
        yield _Outcome({"id": f"{case}-hook", "hookId": HOOK}, status, message=message)


def _time(seconds: float) -> Json:
    """A moment or a length."""
    return {"seconds": int(seconds), "nanos": int(seconds % 1 * NANOSECONDS)}
