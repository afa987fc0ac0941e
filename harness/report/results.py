"""results.json: everything that is known about one run. The other reports are made from it."""

import json
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, get_args

import msgspec
from msgspec import Struct

from ..masking import Secrets
from ..world.files import Json

FORMAT = "crewspec-results"
VERSION = 1
FILE_NAME = "results.json"

Status = Literal["passed", "failed", "skipped", "not run"]
#: Worst first, which decides how an outline stands whose rows fared differently.
TrialVerdict = Literal["survived", "broke", "inconclusive", "caught", "spared", "skipped"]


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
    note: str = ""
    #: The file in which an inner step is written.
    path: str | None = None
    #: Those that it is made of, or that it called. The error is only on the scenario's own step.
    steps: list["Step"] = []

    @property
    def failed_within(self) -> list["Step"]:
        """The inner steps that it failed by, outermost first."""
        failed = [step for step in self.steps if step.status == "failed"]
        return [failed[-1], *failed[-1].failed_within] if failed else []


class Event(Stored):
    at: float
    #: The name of a program under test, or else `command`, `source`, `agent` or `log`.
    channel: str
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


class Row(Stored):
    """The row of examples with which an outline was filled in."""

    line: int
    values: dict[str, str]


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
    row: Row | None = None
    #: Why it failed or was skipped.
    message: str = ""
    steps: list[Step] = []
    #: What ran last before the step that failed, unless its error says so already.
    last_commands: list[str] = []
    #: The home folder of its world, which the page shortens to `~`.
    home: str = ""
    timeline: list[Event] = []
    evidence: list[Exhibit] = []
    conversation: Json | None = None

    @property
    def own_line(self) -> int:
        """The one that selects it and nothing else."""
        return self.row.line if self.row else self.line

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
        """The scenarios that stand so. An outline has caught nothing if a row of it let it by."""
        return [id for id, standing in self.standing().items() if standing == verdict]

    def standing(self) -> dict[str, TrialVerdict]:
        by_id: dict[str, list[TrialVerdict]] = {}
        for trial in self.trials:
            by_id.setdefault(trial.id, []).append(trial.verdict)
        return {id: min(rows, key=get_args(TrialVerdict).index) for id, rows in by_id.items()}


class Mutation(Stored):
    ids: list[str]
    saboteurs: list[SaboteurResult]
    #: Why the proof does not hold; empty if it does.
    gaps: list[str]

    @property
    def caught(self) -> list[SaboteurResult]:
        return [saboteur for saboteur in self.saboteurs if saboteur.ids("caught")]


class Subject(Struct, frozen=True):
    """What a run tested."""

    kind: Literal["program", "agent"]
    name: str
    command: str


class Split(Stored):
    """How the whole selection was dealt out. The texts are digests, the same in every shard."""

    #: Of the tests' names, of their files, and of the durations that they were given.
    selection: str
    suite: str
    durations: str
    #: How many tests each shard got.
    sizes: list[int]
    scenarios_elsewhere: int


class ShardTest(Stored):
    name: str
    #: Among all the selected tests, by name. Unlike a name, it is never masked.
    place: int
    #: With its set-up and clean-up. None until it has ended.
    seconds: float | None = None
    failed: bool = False


class Shard(Stored):
    """What `crewspec merge` needs, to tell that some shards make up one whole run."""

    number: int
    total: int
    build: str = ""
    commit: str = ""
    #: Digests: of uncommitted changes, of crewspec itself, and of the tested files by path.
    changes: str = ""
    crewspec: str = ""
    programs: dict[str, str] = {}
    options: str = ""
    #: None until the tests have been collected.
    split: Split | None = None
    tests: list[ShardTest] = []
    exit_code: int | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.number <= self.total or (
            self.split and len(self.split.sizes) != self.total
        ):
            raise ValueError(f"there is no shard {self}")

    def __str__(self) -> str:
        return f"{self.number}/{self.total}"


class Results(Stored, kw_only=True):
    format: str
    version: int
    #: The value of `--crew`, whether or not a scenario used it.
    crew: str = ""
    platform: str
    started: float
    seconds: float
    #: It ended before all that was selected had run.
    stopped: bool = False
    #: The run is still going, or was killed. This is how it stood after `seconds`.
    unfinished: bool = False
    #: What started the run, and those of its options that a scenario needs to run alike again.
    command: str = ""
    options: str = ""
    tested: list[Subject] = []
    scenarios: list[Scenario]
    #: Selected, but the run ended before they did.
    not_run: list[Scenario] = []
    #: How many scenarios of the files that were read were not selected.
    left_out: int = 0
    #: How many tests that are not scenarios ended each way. junit.xml names them.
    other_tests: dict[Status, int] = {}
    #: What kept scenarios from running: files that could not be collected, an early stop.
    problems: list[str] = []
    mutation: Mutation | None = None
    shard: Shard | None = None
    #: The text of each feature file, by its path, in the order in which they were to run.
    sources: dict[str, str] = {}

    @property
    def selected(self) -> list[Scenario]:
        """Whether or not they ran, file by file and line by line."""
        everything = [*self.scenarios, *self.not_run]
        paths = dict.fromkeys([*self.sources, *(each.path for each in everything)])
        order = {path: number for number, path in enumerate(paths)}
        return sorted(everything, key=lambda each: (order[each.path], each.own_line))

    @property
    def failed(self) -> bool:
        return bool(
            self.problems
            or self.other_tests.get("failed")
            or (self.mutation and self.mutation.gaps)
            or any(scenario.status == "failed" for scenario in self.scenarios)
        )


class NotResults(Exception):
    """A file that cannot be read as results.json."""


def tally(scenarios: Iterable[Scenario]) -> Counter[Status]:
    return Counter(scenario.status for scenario in scenarios)


def masked(run: Results, secrets: Secrets) -> Results:
    if not secrets.values:
        return run
    plain = msgspec.to_builtins(run)
    hidden = secrets.masked(plain)
    if hidden is plain:
        return run
    if run.shard:  # a short secret may be a part of a digest by chance
        hidden["shard"] = plain["shard"] | {
            key: value for key, value in hidden["shard"].items() if key in ("options", "tests")
        }
    return msgspec.convert(hidden, Results)


def dumps(value: object) -> str:
    try:
        return msgspec.json.encode(value).decode()
    except UnicodeEncodeError:  # a path or an argument that is not UTF-8
        return json.dumps(msgspec.to_builtins(value))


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
