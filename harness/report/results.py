"""results.json: everything that is known about one run. The other reports are made from it."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal

import msgspec
from msgspec import Struct

from ..world.files import Json

FORMAT = "crewspec-results"
VERSION = 1
FILE_NAME = "results.json"

Status = Literal["passed", "failed", "skipped"]
Channel = Literal["crew", "source", "agent", "log"]
TrialVerdict = Literal["caught", "spared", "survived", "broke", "inconclusive", "skipped"]


class Stored(Struct, omit_defaults=True, rename="camel"):
    """A part of results.json. Times are seconds since the epoch."""


class Step(Stored):
    keyword: str
    text: str
    line: int
    status: Status
    started: float | None = None
    seconds: float = 0.0
    docstring: str | None = None
    table: list[list[str]] | None = None
    error: str | None = None


class Event(Stored):
    at: float
    channel: Channel
    title: str
    seconds: float = 0.0
    result: str = ""
    trouble: bool = False
    detail: str = ""


class Exhibit(Stored):
    """Something that was in the world when a scenario failed."""

    kind: Literal["record", "git", "screen"]
    title: str
    text: str


class Scenario(Stored):
    #: The ID, or else the name; followed by the row of examples, if any.
    label: str
    name: str
    feature: str
    path: str
    line: int
    status: Status
    seconds: float
    id: str | None = None
    tags: list[str] = []
    #: Why it failed or was skipped.
    message: str = ""
    steps: list[Step] = []
    timeline: list[Event] = []
    evidence: list[Exhibit] = []
    conversation: Json | None = None

    @property
    def failed_step(self) -> Step | None:
        return next((step for step in self.steps if step.status == "failed"), None)


class Trial(Stored):
    """One scenario, run against one saboteur."""

    id: str
    verdict: TrialVerdict
    #: The step that failed, and what it said.
    step: str = ""
    message: str = ""


class SaboteurResult(Stored):
    name: str
    breaks: str
    trials: list[Trial]

    def ids(self, verdict: TrialVerdict) -> list[str]:
        return [trial.id for trial in self.trials if trial.verdict == verdict]


class Mutation(Stored):
    ids: list[str]
    saboteurs: list[SaboteurResult]
    #: Why the proof does not hold; empty if it does.
    gaps: list[str]

    @property
    def caught(self) -> list[SaboteurResult]:
        return [saboteur for saboteur in self.saboteurs if saboteur.ids("caught")]


class Results(Stored):
    format: str
    version: int
    crew: str
    platform: str
    started: float
    seconds: float
    scenarios: list[Scenario]
    #: How many tests that are not scenarios ended each way. junit.xml names them.
    other_tests: dict[Status, int] = {}
    #: What kept scenarios from running: files that could not be collected, an early stop.
    problems: list[str] = []
    mutation: Mutation | None = None


class NotResults(Exception):
    """A file that cannot be read as results.json."""


def tally(scenarios: Iterable[Scenario]) -> Counter[Status]:
    return Counter(scenario.status for scenario in scenarios)


def dumps(results: Results) -> str:
    return json.dumps(msgspec.to_builtins(results), separators=(",", ":"))


def load(path: Path) -> Results:
    """From the file, or from the folder that holds it."""
    path = path / FILE_NAME if path.is_dir() else path
    advice = f"give the {FILE_NAME} that `crewspec run` wrote"
    try:
        data = json.loads(path.read_bytes())
        if not isinstance(data, dict) or data.get("format") != FORMAT:
            raise NotResults(f"{path} does not hold crewspec's results; {advice}")
        if data.get("version") != VERSION:
            raise NotResults(
                f"{path} is in version {data.get('version')!r} of the format and this crewspec "
                f"reads version {VERSION}; run those scenarios again with this crewspec"
            )
        return msgspec.convert(data, Results)
    except OSError as error:
        raise NotResults(f"cannot read {path}: {error.strerror}; {advice}") from None
    except (ValueError, RecursionError, msgspec.ValidationError) as error:
        raise NotResults(f"{path} is damaged ({error}); {advice}") from None
