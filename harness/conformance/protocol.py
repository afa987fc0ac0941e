"""Protocol 1, exactly: crew itself is more forgiving, but other implementations need not be."""

from typing import Annotated, Any, Literal

import msgspec

Text = Annotated[str, msgspec.Meta(pattern=r"\S")]


class ManifestCommands(msgspec.Struct):
    list: Text
    get: Text = ""
    update: Text = ""


class Manifest(msgspec.Struct, rename="camel"):
    protocol_version: Literal[1]
    commands: ManifestCommands
    name: Text = ""
    secrets: list[Text] = []
    environment: dict[str, str] = {}
    network: list[Text] = []
    writable_paths: list[Text] = []
    prerequisites: list[Text] = []


class Task(msgspec.Struct):
    id: Text
    title: str
    description: str = ""
    priority: float = 0
    blocked: bool = False
    agent: Text = ""
    repos: list[Text] = []
    terminal: bool = False

    @property
    def ready(self) -> bool:
        return not (self.blocked or self.terminal)


class Failure(msgspec.Struct):
    message: Text


class Answer(msgspec.Struct):
    ok: bool
    data: Any = None
    error: Failure | None = None


class TaskList(msgspec.Struct):
    tasks: list[Task]


class OneTask(msgspec.Struct):
    task: Task


class UpdateResult(msgspec.Struct):
    result: Literal["ok", "rejected"]
    reason: str = ""
    ready: bool = True
