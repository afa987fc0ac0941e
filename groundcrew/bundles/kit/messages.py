"""The shapes of protocol 1. Imported for type checking only, since `typing` is slow to load."""

from typing import Literal, NotRequired, Protocol, Required, TypedDict

Command = Literal["list", "get", "update"]
Outcome = Literal["delivered", "failed", "stopped"]


class Task(TypedDict, total=False):
    id: Required[str]
    title: Required[str]
    description: str
    priority: int
    blocked: bool
    blockedReason: str
    agent: str
    repos: list[str]
    terminal: bool
    after: list[str]


class Artifact(TypedDict):
    kind: str
    locator: str
    title: NotRequired[str]
    repo: NotRequired[str]


class Completion(TypedDict):
    outcome: Outcome
    runId: NotRequired[str]
    artifacts: NotRequired[list[Artifact]]
    message: NotRequired[str]
    neverStarted: NotRequired[bool]


class Source(Protocol):
    """What a bundle implements. Methods raise `SourceError` or `Gone`; `claim` also `Rejected`.

    One that several machines share also has `confirm(task_id)`, which raises `Rejected` if the task
    is no longer this machine's.
    """

    def list_tasks(self) -> list[Task]: ...

    def get_task(self, task_id: str) -> Task: ...

    def claim(self, task_id: str, run_id: str) -> None: ...

    def progress(self, task_id: str, run_id: str, note: str, artifacts: list[Artifact]) -> None: ...

    def complete(self, task_id: str, completion: Completion) -> None:
        """Record the outcome, and stop listing the task as ready until a person puts it back.

        One that was `neverStarted` may be listed as ready again.
        """

    def finish(self, task_id: str) -> None:
        """Its work is merged, so close it. One that is closed already is left as it is."""
