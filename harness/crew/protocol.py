"""What a source says in protocol 1, with nothing added. Its requests are in `schemas`."""

from typing import Annotated, Any, Literal

from msgspec import Meta, Struct

from .schemas import means

Text = Annotated[str, Meta(pattern=r"\S")]


class ManifestCommands(Struct):
    list: Annotated[Text, means("The path of an executable, from the bundle's folder.")]
    get: Annotated[Text, means("Likewise. If there is none, find the task with `list`.")] = ""
    update: Annotated[Text, means("Likewise. If there is none, the source is read-only.")] = ""


class Manifest(Struct, rename="camel"):
    protocol_version: Literal[1]
    commands: ManifestCommands
    name: Annotated[Text, means("The bundle's name, if that is not its folder's.")] = ""
    secrets: Annotated[list[Text], means("The names of variables to pass to it.")] = []
    environment: Annotated[dict[str, str], means("Variables to set for it.")] = {}
    network: Annotated[list[Text], means("Each `host` or `host:port` that it may reach.")] = []
    prerequisites: Annotated[list[Text], means("Programs that it needs.")] = []


class Task(Struct):
    id: Annotated[Text, means("The source's own id for it.")]
    title: str
    description: str = ""
    priority: Annotated[float, means("The greatest number goes first.")] = 0
    blocked: Annotated[bool, means("It has to wait.")] = False
    agent: Annotated[Text, means("The name of a profile.")] = ""
    repos: Annotated[list[Text], means("The repos to make worktrees of.")] = []
    terminal: Annotated[bool, means("It is closed: reap it, and never start it.")] = False

    @property
    def ready(self) -> bool:
        return not (self.blocked or self.terminal)


class Failure(Struct):
    message: Text


class Answer(Struct):
    ok: bool
    data: Any = None
    error: Failure | None = None


class TaskList(Struct):
    tasks: list[Task]


class OneTask(Struct):
    task: Task


class UpdateResult(Struct):
    result: Literal["ok", "rejected"]
    reason: str = ""
