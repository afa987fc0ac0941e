"""The contract's file formats, stated independently of any implementation.

An optional key is `UNSET`, not `None`: the contract leaves it out and never writes `null`.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from ..world.files import Json

Time = Annotated[str, Meta(title="time", pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$")]
TaskId = Annotated[str, Meta(title="task id", pattern=r"^[^:]+:.")]
RunId = Annotated[str, Meta(title="run id", pattern=r"^r_[0-9a-f]{8}$")]
Text = str | UnsetType
Outcome = Literal["delivered", "failed", "stopped"]
SkipReason = Literal["repo-not-on-disk", "slots-full", "claim-rejected", "ineligible"]


class ContractViolation(AssertionError):
    """crew wrote something that the contract rules out. Waiting cannot mend that."""


def means(text: str) -> Meta:
    """For the JSON Schemas and the implementers' page."""
    return Meta(description=text)


class Artifact(Struct):
    kind: Annotated[str, means("What `--kind` said, such as `pr`.")]
    locator: Annotated[str, means("Where it is, exactly as it was reported.")]
    title: Annotated[Text, means("What `--title` said.")] = UNSET
    repo: Annotated[Text, means("What `--repo` said. Do not guess one.")] = UNSET


class RunEvent(Struct):
    ts: Time
    event: Annotated[str, means("`claimed` for the first. You name the others.")]
    detail: Text = UNSET


class RunRecord(Struct, rename="camel"):
    version: Literal[1]
    task_id: TaskId
    run_id: Annotated[RunId, means("The one that was sent with the claim.")]
    source: Annotated[str, means("The name of the task's source.")]
    agent_profile: Annotated[str, means("The name of the agent's profile.")]
    state: Literal["provisioning", "running", "paused", "complete"]
    resume_count: Annotated[int, Meta(ge=0), means("How often this run was resumed.")]
    session_name: Annotated[str, means("The name of its tmux session.")]
    workspace_directory: Annotated[str, means("The workspace's absolute path.")]
    repos: Annotated[list[str], means("Those that the task named, then those that were added.")]
    artifacts: Annotated[list[Artifact], means("In the order in which they were reported.")]
    events: Annotated[list[RunEvent], Meta(min_length=1), means("The run's history.")]
    outcome: Annotated[Outcome | UnsetType, means("There if, and only if, it is complete.")] = UNSET
    reason: Annotated[Text, means("`launch`, if the agent could not be started.")] = UNSET
    session_id: Annotated[Text, means("What `{{sessionId}}` stands for.")] = UNSET

    def __post_init__(self) -> None:
        if self.events[0].event != "claimed":
            raise ValueError(f"the first event must be `claimed`, not `{self.events[0].event}`")
        if (self.state == "complete") != (self.outcome is not UNSET):
            raise ValueError("`outcome` comes with the state `complete`, and only with it")


class Marker(Struct, rename="camel"):
    version: Literal[1]
    task_id: TaskId
    branch: Annotated[str, means("The task's branch, even while it has no repo.")]
    repos: Annotated[list[str], means("The same list as in the record.")]


class Verdict(Struct, rename="camel"):
    skip_reason: SkipReason
    ts: Time
    detail: Annotated[Text, means("The cause. For missing repos, their names and commas.")] = UNSET


class Verdicts(Struct):
    version: Literal[1]
    verdicts: Annotated[dict[str, Verdict], means("One for each waiting task, under its task id.")]


class LogLine(Struct, rename="camel"):
    ts: Time
    level: Literal["debug", "info", "warn", "error"]
    module: Literal["acquisition", "dispatch", "run", "workspace", "session", "sandbox", "shell"]
    event: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9]*(_[a-z0-9]+)*$"), means("In snake_case.")]
    msg: Annotated[Text, means("A sentence for people.")] = UNSET
    task_id: Annotated[Text, means("On each line that has a task's id or slug in it.")] = UNSET
    run_id: Annotated[RunId | UnsetType, means("Only beside `taskId`.")] = UNSET
    session_id: Text = UNSET
    source: Text = UNSET
    repo: Text = UNSET
    skip_reason: Annotated[SkipReason | UnsetType, means("On the line for a skip.")] = UNSET

    def __post_init__(self) -> None:
        if self.run_id is not UNSET and self.task_id is UNSET:
            raise ValueError("`runId` never comes without `taskId`")


#: The rules of each `__post_init__` above, as JSON Schema puts them.
RULES: dict[type[Struct], Json] = {
    RunRecord: {
        "allOf": [
            {
                "properties": {
                    "events": {"prefixItems": [{"properties": {"event": {"const": "claimed"}}}]}
                }
            }
        ],
        "if": {"properties": {"state": {"const": "complete"}}},
        "then": {"required": ["outcome"]},
        "else": {"not": {"required": ["outcome"]}},
    },
    LogLine: {"dependentRequired": {"runId": ["taskId"]}},
}


class Claimed(Struct, tag="claimed", rename="camel"):
    run_id: Annotated[RunId, means("A new one for each claim.")]


class Progress(Struct, tag="progress"):
    note: str


class Completed(Struct, tag="completed"):
    outcome: Outcome
    artifacts: Annotated[list[Artifact], means("Those in the record. It may be empty.")]
    message: Annotated[Text, means("What `--message` said.")] = UNSET


class ListRequest(Struct):
    pass


class GetRequest(Struct):
    id: str


class UpdateRequest(Struct):
    id: str
    event: Claimed | Progress | Completed


REQUESTS: dict[str, type[Struct]] = {
    "list": ListRequest,
    "get": GetRequest,
    "update": UpdateRequest,
}


def checked(raw: bytes, schema: type[Struct], where: object) -> Json:
    """The JSON object in `raw`, unknown keys and all, provided that it fits the schema."""
    try:
        msgspec.json.decode(raw, type=schema)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        excerpt = raw[:2000].decode(errors="replace")
        raise ContractViolation(f"{where} breaks the contract: {error}\n{excerpt}") from None
    return msgspec.json.decode(raw, type=dict)
