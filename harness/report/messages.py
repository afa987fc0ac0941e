"""Cucumber Messages: the stream that Cucumber's own formatters and services read."""

import json
import platform
from collections.abc import Iterator
from enum import Enum
from functools import cache
from importlib.metadata import version
from typing import NamedTuple

import cucumber_messages as cucumber
from cucumber_messages.json_converter import snake_to_camel

from ..world.files import Json
from .cucumber import NANOSECONDS, error_of, verdict_outside_steps
from .pickles import Pickles
from .results import Results, Scenario

RUN = "run"
HOOK = "outside-the-steps"
STATUSES = {status.name: status for status in cucumber.TestStepResultStatus}

#: The key of an envelope, and what it holds: one of the library's messages, or Gherkin's own.
Message = tuple[str, object]


class _Outcome(NamedTuple):
    """Of a step, or of the hook that stands for all that is not a step."""

    step: cucumber.TestStep
    status: str
    seconds: float = 0.0
    message: str | None = None


def dumps(run: Results, pickles: Pickles) -> str:
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False, default=_plain).encode
    return "".join(encode({kind: message}) + "\n" for kind, message in _messages(run, pickles))


_camel = cache(snake_to_camel)


def _plain(message: object) -> object:
    """As the library's `to_dict` does, which would take longer than a small scenario."""
    if isinstance(message, Enum):
        return message.value
    return {_camel(name): value for name, value in vars(message).items() if value is not None}


def _messages(run: Results, pickles: Pickles) -> Iterator[Message]:
    found = [(each, pickle) for each in run.selected if (pickle := pickles.of(each))]
    yield "meta", _meta(run.platform)
    for path, document in pickles.documents.items():
        gherkin = cucumber.SourceMediaType.text_x_cucumber_gherkin_plain
        yield "source", cucumber.Source(data=run.sources[path], media_type=gherkin, uri=path)
        yield "gherkinDocument", document
    for pickle in {pickle["id"]: pickle for _, pickle in found}.values():
        yield "pickle", pickle
    nowhere, after = cucumber.SourceReference(), cucumber.HookType.after_test_case
    yield "hook", cucumber.Hook(HOOK, nowhere, name="Outside the steps", type=after)
    yield "testRunStarted", cucumber.TestRunStarted(_moment(run.started), RUN)
    for number, (scenario, pickle) in enumerate(found):
        yield from _test_case(f"case-{number}", scenario, pickle, run.started)
    ended, problems = _moment(run.started + run.seconds), "\n".join(run.problems) or None
    error = cucumber.Exception("Problem", problems) if problems else None
    yield "testRunFinished", cucumber.TestRunFinished(not run.failed, ended, error, problems, RUN)


@cache
def _meta(machine: str) -> cucumber.Meta:
    system, _, cpu = machine.partition(" ")
    return cucumber.Meta(
        protocol_version=version("cucumber-messages"),
        implementation=cucumber.Product("crewspec", version("groundcrew")),
        runtime=cucumber.Product("Python", platform.python_version()),
        os=cucumber.Product(system),
        cpu=cucumber.Product(cpu),
    )


def _test_case(case: str, scenario: Scenario, pickle: Json, otherwise: float) -> Iterator[Message]:
    outcomes, attempt = list(_outcomes(case, scenario, pickle)), f"{case}-started"
    yield "testCase", cucumber.TestCase(case, pickle["id"], [each.step for each in outcomes], RUN)
    now = next((step.started for step in scenario.steps if step.started), otherwise)
    moment = _moment(now)
    yield "testCaseStarted", cucumber.TestCaseStarted(0, attempt, case, moment)
    for step, status, seconds, message in outcomes:
        yield "testStepStarted", cucumber.TestStepStarted(attempt, step.id, moment)
        now += seconds
        moment = _moment(now)
        result = cucumber.TestStepResult(_length(seconds), STATUSES[status], message=message)
        yield "testStepFinished", cucumber.TestStepFinished(attempt, step.id, result, moment)
    yield "testCaseFinished", cucumber.TestCaseFinished(attempt, moment, will_be_retried=False)


def _outcomes(case: str, scenario: Scenario, pickle: Json) -> Iterator[_Outcome]:
    for number, written in enumerate(pickle["steps"]):
        test_step = cucumber.TestStep(f"{case}-{number}", pickle_step_id=written["id"])
        if number < len(scenario.steps):
            step = scenario.steps[number]
            yield _Outcome(test_step, step.status, step.seconds, error_of(step, scenario))
        else:
            yield _Outcome(test_step, "skipped")
    if verdict := verdict_outside_steps(scenario):
        status, message = verdict
        yield _Outcome(cucumber.TestStep(f"{case}-hook", hook_id=HOOK), status, message=message)


def _moment(seconds: float) -> cucumber.Timestamp:
    return cucumber.Timestamp(seconds=int(seconds), nanos=int(seconds % 1 * NANOSECONDS))


def _length(seconds: float) -> cucumber.Duration:
    return cucumber.Duration(seconds=int(seconds), nanos=int(seconds % 1 * NANOSECONDS))
