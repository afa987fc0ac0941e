"""The contract's file formats, stated independently of any implementation.

An optional key is `UNSET`, not `None`: the contract leaves it out and never writes `null`.
"""

from typing import Annotated, Literal

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from ..world.files import Json

Time = Annotated[str, Meta(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$")]
TaskId = Annotated[str, Meta(pattern=r"^[^:]+:.")]
RunId = Annotated[str, Meta(pattern=r"^r_[0-9a-f]{8}$")]
Text = str | UnsetType
Outcome = Literal["delivered", "failed", "stopped"]
SkipReason = Literal["repo-not-on-disk", "slots-full", "claim-rejected", "ineligible"]


class ContractViolation(AssertionError):
    """crew wrote something that the contract rules out. Waiting cannot mend that."""


class Artifact(Struct):
    kind: str
    locator: str
    title: Text = UNSET
    repo: Text = UNSET


class RunEvent(Struct):
    ts: Time
    event: str
    detail: Text = UNSET


class RunRecord(Struct, rename="camel"):
    version: Literal[1]
    task_id: TaskId
    run_id: RunId
    source: str
    agent_profile: str
    state: Literal["provisioning", "running", "paused", "complete"]
    resume_count: Annotated[int, Meta(ge=0)]
    session_name: str
    workspace_directory: str
    repos: list[str]
    artifacts: list[Artifact]
    events: Annotated[list[RunEvent], Meta(min_length=1)]
    outcome: Outcome | UnsetType = UNSET
    reason: Text = UNSET
    session_id: Text = UNSET

    def __post_init__(self) -> None:
        if self.events[0].event != "claimed":
            raise ValueError(f"the first event must be `claimed`, not `{self.events[0].event}`")
        if (self.state == "complete") != (self.outcome is not UNSET):
            raise ValueError("`outcome` comes with the state `complete`, and only with it")


class Marker(Struct, rename="camel"):
    version: Literal[1]
    task_id: TaskId
    branch: str
    repos: list[str]


class Verdict(Struct, rename="camel"):
    skip_reason: SkipReason
    ts: Time
    detail: Text = UNSET


class Verdicts(Struct):
    version: Literal[1]
    verdicts: dict[str, Verdict]


class LogLine(Struct, rename="camel"):
    ts: Time
    level: Literal["debug", "info", "warn", "error"]
    module: Literal["acquisition", "dispatch", "run", "workspace", "session", "sandbox", "shell"]
    event: Annotated[str, Meta(pattern=r"^[a-z][a-z0-9]*(_[a-z0-9]+)*$")]
    msg: Text = UNSET
    task_id: Text = UNSET
    run_id: RunId | UnsetType = UNSET
    session_id: Text = UNSET
    source: Text = UNSET
    repo: Text = UNSET
    skip_reason: SkipReason | UnsetType = UNSET

    def __post_init__(self) -> None:
        if self.run_id is not UNSET and self.task_id is UNSET:
            raise ValueError("`runId` never comes without `taskId`")


class Claimed(Struct, tag="claimed", rename="camel"):
    run_id: RunId


class Progress(Struct, tag="progress"):
    note: str


class Completed(Struct, tag="completed"):
    outcome: Outcome
    artifacts: list[Artifact]
    message: Text = UNSET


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
